// Older dashboards send a log only in blocks, each after a `1`. A failure comes after a `0`, with status 200.
import { decodeText } from '../../../core/text/decode'
import { RequestError } from './request-errors'

const BLOCK_SIZE = 64 * 1024
const FAILURE_MARK = '0Closing HTTP stream due to internal server error.\n'

/** The marks are found by counting, which needs the size of a block. It is not known for older releases. */
export const OLDEST_READ = '2.9'
/** Some releases before it have `format=text` too, but all of them still send blocks unless asked. */
export const FIRST_WITH_TEXT = '2.37'

export function isBefore(version: string, release: string): boolean {
  return version.localeCompare(release, 'en', { numeric: true }) < 0
}

export function withoutMarks(body: Buffer): Buffer {
  // A failure can also follow a block that is not full.
  const failure = body.indexOf(FAILURE_MARK, -4096)
  if (failure >= 0) throw new RequestError(decodeText(body.subarray(failure + FAILURE_MARK.length)), 500)
  const blocks: Buffer[] = []
  for (let at = 0; at < body.length; at += BLOCK_SIZE + 1) {
    if (body.toString('latin1', at, at + 1) !== '1')
      throw new RequestError('the dashboard sent the log in a form that is not known', null)
    blocks.push(body.subarray(at + 1, at + 1 + BLOCK_SIZE))
  }
  return Buffer.concat(blocks)
}
