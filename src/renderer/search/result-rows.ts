import type { FileHits, SearchLine } from '../../core/protocol'
import type { TreeRow } from '../ui/tree-keys'

export type ResultRow = TreeRow & { depth: number } & (
    | { kind: 'group' | 'file'; label: string; hits: number; file?: string }
    | ({ kind: 'line'; file: string; followsGap: boolean } & SearchLine)
    | { kind: 'more'; file: string; line: number }
  )

export function countHits(files: Iterable<FileHits>): number {
  let hits = 0
  for (const { lines } of files) for (const { matches } of lines) if (matches) hits++
  return hits
}

/** Trials or other units, their files and their lines, in the order found, so that nothing moves while more comes in. */
export function resultRows(
  found: Iterable<FileHits>,
  folded: Set<string>,
  nameOf: (id: string) => string,
): ResultRow[] {
  const groups = new Map<string | null, FileHits[]>()
  for (const file of found) {
    const files = groups.get(file.trialId) ?? []
    files.push(file)
    groups.set(file.trialId, files)
  }

  const rows: ResultRow[] = []
  for (const [trialId, files] of groups) {
    const group = `\n${trialId ?? ''}`
    const label = trialId === null ? 'Run' : nameOf(trialId)
    rows.push({ kind: 'group', key: group, depth: 0, open: !folded.has(group), label, hits: countHits(files) })
    for (const hits of folded.has(group) ? [] : files) {
      const { file, label } = hits
      const open = !folded.has(file)
      rows.push({ kind: 'file', key: file, parent: group, depth: 1, open, file, label, hits: countHits([hits]) })
      for (const [at, line] of open ? hits.lines.entries() : []) {
        const before = hits.lines[at - 1]
        const followsGap = before?.matches === null && before.line < line.line - 1
        rows.push({ kind: 'line', key: `${file}\n${line.line}`, parent: file, depth: 2, file, followsGap, ...line })
      }
      if (open && hits.moreAt)
        rows.push({ kind: 'more', key: `${file}\nmore`, parent: file, depth: 2, file, line: hits.moreAt })
    }
  }
  return rows
}
