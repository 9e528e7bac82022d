import { setTimeout as sleep } from 'node:timers/promises'
import { CLUSTER_LIMITS } from '../../../core/limits'
import { decodeText } from '../../../core/text/decode'
import { countLines } from '../../readers/files/bytes'
import type { DashboardAddress } from './address'
import { AnswerTooLarge, connectionError, LoginError, RequestError, statusError } from './request-errors'
import { localToken } from './token'

export type ClusterLimits = typeof CLUSTER_LIMITS
export type Query = Record<string, string | number>

const FIRST_RETRY_MS = 200

/** The only way out to the network: GET requests below one address. */
export class Dashboard {
  readonly base: string
  readonly #login: string | null
  #token: string | null
  private readonly underWay = new Set<AbortController>()
  private closedBy: Error | null = null

  constructor(
    address: DashboardAddress,
    token: string | null,
    readonly limits: ClusterLimits = CLUSTER_LIMITS,
  ) {
    this.base = address.base
    this.#login = address.login
    this.#token = token
  }

  async get(path: string, query: Query, sizeLimit: number): Promise<Buffer> {
    const search = new URLSearchParams(Object.entries(query).map(([key, value]): [string, string] => [key, `${value}`]))
    const url = `${this.base}${path}${search.size > 0 ? '?' : ''}${search.toString()}`
    for (let retry = 0; ; retry++) {
      const hadToken = this.#token !== null
      try {
        return await this.request(url, sizeLimit)
      } catch (error) {
        if (!(error instanceof RequestError) || error instanceof LoginError) throw error
        // This machine's token goes only to a dashboard that asks for one.
        if (error.status === 401 && !hadToken && (this.#token ??= localToken())) continue
        if (!error.isPassing || retry >= this.limits.retries) throw error
        await sleep(FIRST_RETRY_MS * 3 ** retry)
      }
    }
  }

  close(): void {
    this.closedBy = new Error('the connection was closed')
    for (const request of this.underWay) request.abort(this.closedBy)
  }

  private headers(): Record<string, string> {
    const bearer = `Bearer ${this.#token}`
    return {
      // The Kubernetes API proxy drops the usual header, so Ray accepts a second one.
      ...(this.#token && { authorization: bearer, 'x-ray-authorization': bearer }),
      ...(this.#login && { authorization: `Basic ${Buffer.from(this.#login).toString('base64')}` }),
    }
  }

  private async request(url: string, sizeLimit: number): Promise<Buffer> {
    if (this.closedBy) throw this.closedBy
    const request = new AbortController()
    const { silence } = this.limits
    const stalled = new RequestError(`no answer came for ${silence / 1000} seconds`, null)
    const timer = setTimeout(() => request.abort(stalled), silence)
    const token = this.#token
    this.underWay.add(request)
    try {
      const response = await fetch(url, { headers: this.headers(), redirect: 'manual', signal: request.signal })
      const chunks: Uint8Array[] = []
      let size = 0
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        timer.refresh()
        chunks.push(chunk)
        size += chunk.length
        if (size > sizeLimit) throw new AnswerTooLarge(sizeLimit, countLines(Buffer.concat(chunks)) + 1)
      }
      const body = Buffer.concat(chunks)
      if (response.ok) return body
      // A proxy's error page may quote the request's headers.
      const text = decodeText(body.subarray(0, 64 * 1024))
      throw statusError(response, token ? text.replaceAll(token, '<token>') : text, {
        token: token !== null,
        login: this.#login !== null,
      })
    } catch (error) {
      request.signal.throwIfAborted()
      throw error instanceof RequestError || error instanceof AnswerTooLarge ? error : connectionError(error)
    } finally {
      clearTimeout(timer)
      this.underWay.delete(request)
    }
  }
}
