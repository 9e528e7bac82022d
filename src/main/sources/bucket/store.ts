import { firstLine } from '../../../core/model/strings'

export interface StoredObject {
  key: string
  size: number
  modifiedAt: number
  /** Changes with the content. */
  version: string
}

export interface Page {
  objects: StoredObject[]
  /** Each with its final slash. */
  prefixes: string[]
  next: string | undefined
}

/** The two requests that are ever sent to a bucket. Each is tried once, and fails with a `BucketError`. */
export interface Store {
  /** What lies directly under a prefix, with `/` as the delimiter. */
  list(prefix: string, page: string | undefined, signal: AbortSignal): Promise<Page>
  /** Empty where the object is gone, or ends before `start`. */
  read(key: string, start: number, end: number, signal: AbortSignal): Promise<Buffer>
}

/** Its message is the reason, in words for users. */
export class BucketError extends Error {
  constructor(
    reason: string,
    /** `passing` is worth another try. `refused` concerns one key, and `lasting` every request. */
    readonly kind: 'passing' | 'refused' | 'lasting',
    cause?: unknown,
  ) {
    super(reason, { cause })
  }
}

/** A server may ignore the range that was asked for, and send the whole object. */
export function rangeOf(body: Uint8Array, isPart: boolean, start: number, end: number): Buffer {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength)
  return isPart ? bytes : bytes.subarray(start, end)
}

export function throttled(cause: unknown): BucketError {
  return new BucketError('the server is throttling requests. Try again in a while', 'passing', cause)
}

/** For what is neither about credentials nor about the bucket. `status` is missing where no whole answer came. */
export function otherFailure(server: string, status: number | undefined, error: Error): BucketError {
  const detail = (firstLine(error.message) || ('code' in error ? String(error.code) : error.name)).slice(0, 300)
  if (status === undefined) return new BucketError(`the connection to ${server} failed (${detail})`, 'passing', error)
  if (status >= 500 || status === 408) {
    return new BucketError(`${server} reported an error of its own (HTTP ${status})`, 'passing', error)
  }
  return new BucketError(`${server} gave an unexpected answer (HTTP ${status}: ${detail})`, 'refused', error)
}
