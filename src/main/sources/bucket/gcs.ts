// Google's storage package needs a newer Node and brings its writing half along. Two calls of the JSON API are enough.
import { type AuthClient, GoogleAuth, PassThroughClient } from 'google-auth-library'
import * as z from 'zod/mini'
import { BUCKET_LIMITS } from '../../../core/limits'
import { decodeText } from '../../../core/text/decode'
import { parseJson } from '../../../core/text/json'
import { reasonOf } from '../file-errors'
import { BucketError, otherFailure, rangeOf, type Store, throttled } from './store'

const API = 'https://storage.googleapis.com/storage/v1'
const READ_ONLY = 'https://www.googleapis.com/auth/devstorage.read_only'
const LOGIN = 'Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS'
/** This client times a whole answer, so a long one gets a millisecond more for each so many bytes. */
const SLOWEST_RATE = 50

const LISTING = z.object({
  kind: z.literal('storage#objects'),
  nextPageToken: z.optional(z.string()),
  prefixes: z.optional(z.array(z.string())),
  items: z.optional(
    z.array(z.object({ name: z.string(), size: z.string(), updated: z.string(), generation: z.string() })),
  ),
})
const FAILURE = z.object({ error: z.object({ message: z.string() }) })

/** An emulator takes no credentials. The other variable is how `gcloud` is led to a private endpoint. */
async function connect(): Promise<{ api: string; client: AuthClient }> {
  const { STORAGE_EMULATOR_HOST: emulator, CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE: endpoint } = process.env
  if (emulator) {
    const { origin } = new URL(emulator.includes('://') ? emulator : `http://${emulator}`)
    return { api: `${origin}/storage/v1`, client: new PassThroughClient() }
  }
  try {
    // Reading needs no project, and without one the library would search for it.
    const client = await new GoogleAuth({ scopes: READ_ONLY, projectId: 'none' }).getClient()
    await client.getRequestHeaders()
    return { api: (endpoint || API).replace(/\/$/, ''), client }
  } catch (error) {
    const reason = reasonOf(error).includes('Could not load the default credentials')
      ? 'no Google credentials were found'
      : `the Google credentials could not be used (${reasonOf(error)})`
    throw new BucketError(`${reason}. ${LOGIN}`, 'lasting', error)
  }
}

function explained(server: string, status: number, body: Buffer, permission: string): BucketError {
  const error = new Error(FAILURE.safeParse(parseJson(decodeText(body))).data?.error.message ?? 'no reason is given')
  if (status === 401) return new BucketError(`${server} does not accept the Google credentials. ${LOGIN}`, 'lasting')
  if (status === 403) {
    return new BucketError(`permission denied for ${permission}: ${error.message.slice(0, 300)}`, 'refused')
  }
  return status === 429 ? throttled(error) : otherFailure(server, status, error)
}

/** With Application Default Credentials. */
export async function openGcs(bucket: string): Promise<Store> {
  const { api, client } = await connect()
  const objects = `${api}/b/${bucket}/o`
  const server = new URL(api).host

  async function get(url: string, signal: AbortSignal, range?: [number, number]): Promise<[number, Buffer]> {
    try {
      const { status, data } = await client.request<ArrayBuffer>({
        url,
        signal,
        responseType: 'arraybuffer',
        validateStatus: () => true,
        retry: false,
        timeout: BUCKET_LIMITS.silence + Math.round(range ? (range[1] - range[0]) / SLOWEST_RATE : 0),
        // An object with a gzip encoding must come as it is stored, or its listed size and any range would be wrong.
        ...(range && {
          compress: false,
          headers: { Range: `bytes=${range[0]}-${range[1] - 1}`, 'Accept-Encoding': 'gzip' },
        }),
      })
      return [status, Buffer.from(data)]
    } catch (error) {
      // The client's message starts with the whole address.
      throw otherFailure(server, undefined, new Error(reasonOf(error).replace(/^.*reason: /, ''), { cause: error }))
    }
  }

  return {
    async list(prefix, page, signal) {
      const fields = 'kind,nextPageToken,prefixes,items(name,size,updated,generation)'
      const query = new URLSearchParams({ prefix, delimiter: '/', fields, ...(page && { pageToken: page }) })
      const [status, body] = await get(`${objects}?${query.toString()}`, signal)
      if (status === 404) throw new BucketError(`${server} has no bucket named ${bucket}`, 'lasting')
      if (status !== 200) throw explained(server, status, body, 'storage.objects.list')
      const { data } = LISTING.safeParse(parseJson(decodeText(body)))
      if (!data) throw otherFailure(server, status, new Error('it is no listing of a bucket'))
      return {
        objects: (data.items ?? []).map(({ name, size, updated, generation }) => ({
          key: name,
          size: Number(size),
          modifiedAt: Date.parse(updated),
          version: generation,
        })),
        prefixes: data.prefixes ?? [],
        next: data.nextPageToken,
      }
    },

    async read(key, start, end, signal) {
      const [status, body] = await get(`${objects}/${encodeURIComponent(key)}?alt=media`, signal, [start, end])
      if (status === 404 || status === 416) return Buffer.alloc(0)
      if (status !== 200 && status !== 206) throw explained(server, status, body, 'storage.objects.get')
      return rangeOf(body, status === 206, start, end)
    },
  }
}
