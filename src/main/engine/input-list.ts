import { createHash } from 'node:crypto'
import type { OpenRequest } from '../../core/protocol'
import { appFile, outsideAsar } from '../app-files'
import { isInside } from '../readers/files/place'
import { absolutePath, isBucketUrl, isDashboardUrl, isLocalPath } from '../typed-paths'
import type { InputList } from './open-inputs'

function relativeName(name: string): string {
  const parts = name.split(/[\\/]/).filter((part) => part !== '' && part !== '.' && part !== '..')
  return parts.join('/') || 'pasted log'
}

export function inputListOf(request: OpenRequest): InputList {
  switch (request.kind) {
    case 'paths':
      return { paths: request.paths }
    case 'example':
      return { paths: [outsideAsar(appFile('resources', 'example', request.name ?? 'sweep'))] }
    case 'cluster': {
      const url = isDashboardUrl(request.url) ? request.url : `http://${request.url}`
      return { paths: [url, ...request.paths], clusterToken: request.token }
    }
    case 'text': {
      const name = relativeName(request.name).replaceAll('/', ' ')
      return { paths: [], contents: new Map([[name, Buffer.from(request.text)]]) }
    }
    case 'upload': {
      const files = request.files.map(
        ({ name, base64 }) => [relativeName(name), Buffer.from(base64, 'base64')] as const,
      )
      return { paths: [], contents: new Map(files) }
    }
  }
}

export function localPathsOf(request: OpenRequest): string[] {
  return 'paths' in request ? request.paths.filter(isLocalPath).map(absolutePath) : []
}

export function bucketUrlsOf(request: OpenRequest): string[] {
  return 'paths' in request ? request.paths.filter(isBucketUrl) : []
}

/** As on disk, a served window may name a single file only under what the command line opened. */
export function withBucketFolders(request: OpenRequest, launchUrls: string[]): OpenRequest {
  if (!('paths' in request)) return request
  const isFree = (path: string): boolean =>
    !isBucketUrl(path) || path.endsWith('/') || launchUrls.some((url) => isInside(path, url))
  return { ...request, paths: request.paths.map((path) => (isFree(path) ? path : `${path}/`)) }
}

/** Equal for requests that open the same thing. */
export function keyOf(request: OpenRequest): string {
  const identity = request.kind === 'cluster' ? { ...request, token: undefined } : request
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex')
}
