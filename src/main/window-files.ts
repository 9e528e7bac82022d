import { readFile } from 'node:fs/promises'
import { lookup } from 'mrmime'
import { appFile } from './app-files'

// Monaco adds style elements without a nonce, hence 'unsafe-inline' for styles alone.
const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

interface WindowFile {
  body: Buffer<ArrayBuffer>
  headers: Record<string, string>
}

/** The page for `/` and the bundle's files for `/assets/NAME`. No other path reaches the disk. */
export async function windowFile(urlPath: string): Promise<WindowFile | null> {
  const isPage = urlPath === '/'
  if (!isPage && !/^\/assets\/\w[\w.-]*$/.test(urlPath)) return null
  const name = isPage ? 'index.html' : urlPath
  const body = await readFile(appFile('out', 'renderer', name)).catch(() => null)
  if (!body) return null
  const headers = {
    'Content-Type': lookup(name) ?? 'application/octet-stream',
    'Content-Security-Policy': CONTENT_POLICY,
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'no-referrer',
    // An asset's name holds the hash of its content.
    'Cache-Control': isPage ? 'no-store' : 'max-age=31536000, immutable',
  }
  return { body, headers }
}
