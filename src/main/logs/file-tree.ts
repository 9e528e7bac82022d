import type { FileNode, TreeFilter } from '../../core/model/logs'
import type { LocatedFile } from '../readers/run-reader'
import type { ErrorCounts } from './error-counts'
import { hasContent } from './run-files'

const GROUPS = ['Driver', 'Trials', 'Workers', 'Ray', 'Events']

/** The labels of the folders above a file. */
function foldersOf({ kind, trials, label, pid, node }: LocatedFile, hasSeveralNodes: boolean): string[] {
  const onNode = hasSeveralNodes && node ? [node] : []
  if (kind === 'console' || label.startsWith('driver ·')) return ['Driver']
  if (trials[0] !== undefined) return ['Trials', trials[0]]
  if (pid !== undefined) return ['Workers', ...onNode]
  return [kind === 'event' ? 'Events' : 'Ray', ...onNode]
}

/** A trial's own files are labelled with its name, which says nothing where the trial is known. */
export function labelInTrial({ label, pid, trials }: LocatedFile): string {
  return pid === undefined && trials.length > 0 ? (label.split(' · ').at(-1) ?? label) : label
}

/** A run's files by who wrote them. Empty ones are left out. */
export class FileTree {
  /** The files below each folder, with the labels of their folders. The top has the empty key. */
  private readonly below = new Map<string, { file: LocatedFile; folders: string[] }[]>()
  private readonly hasSeveralNodes: boolean

  constructor(
    readonly files: LocatedFile[],
    private readonly counts: ErrorCounts,
    private readonly rotatedSizes: Map<LocatedFile, number>,
  ) {
    this.hasSeveralNodes = new Set(files.map(({ node }) => node).filter(Boolean)).size > 1
    for (const file of files.filter(hasContent)) {
      const entry = { file, folders: foldersOf(file, this.hasSeveralNodes) }
      for (const key of ['', ...keysOf(entry.folders)]) {
        const entries = this.below.get(key)
        if (entries) entries.push(entry)
        else this.below.set(key, [entry])
      }
    }
  }

  children(folder: string | null, { text, errorsOnly }: TreeFilter): FileNode[] {
    const depth = folder === null ? 0 : folder.split('\n').length - 1
    // The number after "rank" is no part of a pid or a path.
    const words = (text.toLowerCase().match(/rank \d+(?!\S)|\S+/g) ?? []).map((word) =>
      word.includes(' ') ? `${word} ` : word,
    )
    const subfolders = new Map<string, FileNode>()
    const files: FileNode[] = []
    for (const { file, folders } of this.below.get(folder ?? '') ?? []) {
      const errors = this.counts.of(file)
      if ((errorsOnly && !errors) || (words.length > 0 && !isNamedBy(file, words))) continue
      const label = folders[depth]
      if (label === undefined) {
        files.push(this.nodeOf(file))
        continue
      }
      const node = subfolders.get(label) ?? { key: `${folder ?? ''}\n${label}`, label, files: 0, size: 0, errors: null }
      node.files = (node.files ?? 0) + 1
      node.size += this.sizeOf(file)
      if (errors !== null) node.errors = (node.errors ?? 0) + errors
      subfolders.set(label, node)
    }
    // Not made at load: the first use of `Intl` would hold up the engine's start.
    const byName = new Intl.Collator('en', { numeric: true }).compare
    const inOrder = (a: FileNode, b: FileNode): number =>
      depth === 0 ? GROUPS.indexOf(a.label) - GROUPS.indexOf(b.label) : byName(a.label, b.label)
    return [...[...subfolders.values()].sort(inOrder), ...files.sort(inOrder)]
  }

  locate(file: LocatedFile): { node: FileNode; folders: string[] } {
    return { node: this.nodeOf(file), folders: keysOf(foldersOf(file, this.hasSeveralNodes)) }
  }

  private nodeOf(file: LocatedFile): FileNode {
    return {
      key: file.path,
      label: labelInTrial(file),
      files: null,
      size: this.sizeOf(file),
      errors: this.counts.of(file),
    }
  }

  private sizeOf(file: LocatedFile): number {
    return this.rotatedSizes.get(file) ?? file.size
  }
}

/** A folder's key starts with a line break, as no path does. */
function keysOf(folders: string[]): string[] {
  let key = ''
  return folders.map((label) => (key += `\n${label}`))
}

function isNamedBy({ label, path, trials }: LocatedFile, words: string[]): boolean {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')))
  const names = `${label} ${trials.join(' ')} ${name}`.toLowerCase()
  return words.every((word) => names.includes(word))
}
