import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { firstLine } from '../../../core/model/strings'
import { decodeText } from '../../../core/text/decode'
import { isMissing, reasonOf } from '../file-errors'

/** Refused here, because the error that `fetch` gives for a bad header would quote the token. */
export function cleanToken(text: string): string | null {
  const token = text.trim().replace(/^Bearer\s+/i, '')
  if (/[^\x21-\x7e]/.test(token)) throw new Error('the token holds a space or another character that no token has')
  return token || null
}

/** The token that Ray's own tools would use on this machine. Of a file, they read the first line. */
export function localToken(): string | null {
  const { RAY_AUTH_TOKEN, RAY_AUTH_TOKEN_PATH } = process.env
  if (RAY_AUTH_TOKEN?.trim()) return cleanToken(RAY_AUTH_TOKEN)
  const path = RAY_AUTH_TOKEN_PATH || join(homedir(), '.ray', 'auth_token')
  try {
    return cleanToken(firstLine(decodeText(readFileSync(path))))
  } catch (error) {
    if (isMissing(error) && !RAY_AUTH_TOKEN_PATH) return null
    throw new Error(`the token file ${path} cannot be used: ${reasonOf(error)}`, { cause: error })
  }
}
