import { baseName } from '../../core/protocol'

const INSTALL_FOLDER = /[\\/](?:site-packages|dist-packages|python\d[\d.]*)$/
const PARENTS_OFFERED = 3

/** The file and the folders above it that make sense to mark: up to its package, and never a top folder. */
export function markablePaths(file: string): string[] {
  const paths = [file]
  for (let path = file; ;) {
    path = path.slice(0, Math.max(0, path.lastIndexOf('/'), path.lastIndexOf('\\')))
    if (INSTALL_FOLDER.test(path) || path.split(/[\\/]/).length < 3) return paths
    if (paths.length > PARENTS_OFFERED && !packageOf(file)) return paths
    paths.push(path)
  }
}

/** The installed package that holds a file. */
export function packageOf(file: string): string | undefined {
  return /[\\/](?:site|dist)-packages[\\/]([^\\/.]+)/.exec(file)?.[1]
}

/** A library file from its package on; a notebook's temporary file as that; any other by its name. */
export function shortPath(file: string): string {
  if (/[\\/]ipykernel_\d+[\\/]/.test(file)) return '<notebook cell>'
  return /[\\/](?:site|dist)-packages[\\/](.+)/.exec(file)?.[1] ?? baseName(file)
}
