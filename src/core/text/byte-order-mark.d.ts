// Stands in for the package's own types, which would bring Node's into the core and the window.
export function getBOMEncoding(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' | null
