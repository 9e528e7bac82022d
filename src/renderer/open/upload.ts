import { formatCount, mebibytes, UPLOAD_LIMITS, type OpenRequest } from '../../core/protocol'

interface NamedFile {
  name: string
  file: File
}

const NEVER_READ = /^checkpoint_\w+$|\.(?:pkl|pt|pth|ckpt|safetensors)$|^events\.out\.tfevents\./
const ADVICE = 'Open it by its path instead, or run Raycause on the machine that holds it.'

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader()
  const children: FileSystemEntry[] = []
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return children
    children.push(...batch)
  }
}

/** The files of a drop on a browser, less checkpoints and the like inside its folders. */
export async function filesUnder(dropped: FileSystemEntry[]): Promise<NamedFile[]> {
  const entries = [...dropped]
  const files: NamedFile[] = []
  for (const entry of entries) {
    if (entries.length > UPLOAD_LIMITS.files) {
      throw new Error(`The drop holds more than ${formatCount(UPLOAD_LIMITS.files)} files. ${ADVICE}`)
    }
    if (entry.isDirectory) {
      for (const child of await childrenOf(entry as FileSystemDirectoryEntry))
        if (!NEVER_READ.test(child.name)) entries.push(child)
    } else {
      // Sockets and broken links in a Ray session cannot be read, and hold nothing.
      const file = await new Promise<File | null>((resolve) =>
        (entry as FileSystemFileEntry).file(resolve, () => resolve(null)),
      )
      if (file) files.push({ name: entry.fullPath.slice(1), file })
    }
  }
  return files
}

function base64Of({ name, file }: NamedFile): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('load', () => resolve((reader.result as string).split(',')[1] ?? ''))
    reader.addEventListener('error', () => reject(new Error(`${name}: ${reader.error?.message ?? 'cannot be read'}`)))
    reader.readAsDataURL(file)
  })
}

export async function uploadOf(named: NamedFile[]): Promise<OpenRequest> {
  if (named.length === 0) throw new Error('The drop holds no file to read.')
  if (named.reduce((sum, { file }) => sum + file.size, 0) > UPLOAD_LIMITS.size) {
    throw new Error(`A browser can send up to ${mebibytes(UPLOAD_LIMITS.size)}, and this is more. ${ADVICE}`)
  }
  const files = []
  for (const item of named) files.push({ name: item.name, base64: await base64Of(item) })
  return { kind: 'upload', files }
}

export function refusalOfText(text: string): string | null {
  if (text.length <= UPLOAD_LIMITS.size) return null
  return `That text is over ${mebibytes(UPLOAD_LIMITS.size)}, too long to paste. Save it as a file and open that.`
}
