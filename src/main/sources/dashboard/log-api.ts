import pLimit, { type LimitFunction } from 'p-limit'
import * as z from 'zod/mini'
import { decodeText } from '../../../core/text/decode'
import { countLines, NEWLINE } from '../../readers/files/bytes'
import type { Dashboard } from './dashboard'
import { FIRST_WITH_TEXT, isBefore, withoutMarks } from './marked-blocks'
import { AnswerTooLarge, RequestError } from './request-errors'
import { parseAnswer } from './state-api'

/** Ray's deadline for a whole transfer, in seconds. */
const TRANSFER_DEADLINE = 300
const LISTING_DEADLINE = 10
/** Ray 2.37 answers with status 200 whatever happens, and ends the text with this. */
const FAILURE_MARK = '[get_logs] Fetch log error: '
const NOT_FOUND = 'A file is not found at'
/** Ray 2.54 fails to start a response that has no content. */
const EMPTY_FILE = 'Server got itself in trouble'

const Listing = z.object({ data: z.object({ result: z.record(z.string(), z.array(z.string())) }) })

export interface Tail {
  bytes: Buffer
  /** It starts at the start of the file. */
  isWhole: boolean
}

export class LogApi {
  /** Of the cluster that answers now. */
  rayVersion = FIRST_WITH_TEXT
  private readonly limit: LimitFunction

  constructor(private readonly dashboard: Dashboard) {
    this.limit = pLimit(dashboard.limits.concurrentRequests)
  }

  /** Paths below the node's `logs` folder, with `/` between their parts and after a folder. */
  async list(nodeId: string): Promise<string[]> {
    const query = { node_id: nodeId, glob: '**/*', timeout: LISTING_DEADLINE }
    const body = await this.limit(() => this.dashboard.get('/api/v0/logs', query, this.dashboard.limits.listSize))
    return Object.values(parseAnswer(Listing, body).data.result).flatMap((paths) =>
      paths.map((path) => path.replaceAll('\\', '/')),
    )
  }

  /** The last `lines` lines, or fewer where those are too large. Null if the file is gone. */
  async tail(nodeId: string, name: string, lines: number): Promise<Tail | null> {
    const isMarked = isBefore(this.rayVersion, FIRST_WITH_TEXT)
    const query = {
      node_id: nodeId,
      filename: name,
      lines,
      ...(!isMarked && { format: 'text' }),
      timeout: TRANSFER_DEADLINE,
    }
    try {
      const body = await this.limit(() => this.dashboard.get('/api/v0/logs/file', query, this.dashboard.limits.logSize))
      const bytes = isMarked ? withoutMarks(body) : body
      const endsMidLine = bytes.length > 0 && bytes.at(-1) !== NEWLINE
      const failure = endsMidLine ? bytes.indexOf(FAILURE_MARK, -4096) : -1
      if (failure >= 0) throw new RequestError(decodeText(bytes.subarray(failure + FAILURE_MARK.length)), 500)
      return { bytes, isWhole: countLines(bytes) + Number(endsMidLine) < lines }
    } catch (error) {
      if (error instanceof AnswerTooLarge && lines > 1) {
        return this.tail(nodeId, name, Math.max(1, Math.floor(Math.min(lines, error.lines) / 2)))
      }
      if (!(error instanceof RequestError)) throw error
      if (error.message.includes(NOT_FOUND)) return null
      if (error.message.includes(EMPTY_FILE)) return { bytes: Buffer.alloc(0), isWhole: true }
      throw /AioRpcError|node id \w+ is not available/.test(error.message)
        ? new Error("its node's log agent does not answer")
        : error
    }
  }
}
