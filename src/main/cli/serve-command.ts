import type { OpenRequest } from '../../core/protocol'
import { EngineHost } from '../engine/engine-host'
import { serveWindow, type WindowServer } from '../server/server'
import { errorCode, reasonOf } from '../sources/file-errors'
import { hasDisplay } from './find-electron'
import { withPipedInput } from './piped-input'
import { say } from './terminal'
import { limitHeapGrowth } from './heap-growth'

const USUAL_PORT = 8275

export interface ServeOptions {
  port?: number
  open: boolean
  rules?: string[]
  /** Where the address is printed. */
  stream?: NodeJS.WriteStream
}

async function requestFor(arguments_: string[]): Promise<OpenRequest | null> {
  const { paths, contents } = await withPipedInput(arguments_)
  if (contents.size === 0) return paths.length > 0 ? { kind: 'paths', paths } : null
  if (paths.length > 0) throw new Error('The window opens piped text or paths, not both at once.')
  return { kind: 'upload', files: [...contents].map(([name, bytes]) => ({ name, base64: bytes.toString('base64') })) }
}

async function listen(engine: EngineHost, port: number | undefined): Promise<WindowServer> {
  try {
    return await serveWindow(engine, port ?? USUAL_PORT)
  } catch (error) {
    const taken = errorCode(error) === 'EADDRINUSE'
    if (taken && port === undefined) return serveWindow(engine, 0)
    await engine.stop()
    const reason = taken ? 'it is in use. Name another with --port, or 0 for any' : reasonOf(error)
    throw new Error(`Cannot listen on port ${port ?? USUAL_PORT}: ${reason}.`, { cause: error })
  }
}

/** Resolves once the window is served, with a function that stops serving. */
export async function serveCommand(paths: string[], options: ServeOptions): Promise<() => Promise<void>> {
  const launch = await requestFor(paths)
  const engine = new EngineHost({ launch, searchPlaces: !launch, served: true, ruleFiles: options.rules ?? [] })
  const server = await listen(engine, options.port)
  limitHeapGrowth(30)
  const { stream = process.stdout } = options
  stream.write(`${server.url}\n`)

  if (process.env.SSH_CONNECTION) {
    const { port } = new URL(server.url)
    say(`From your own machine, forward the port and open that address: ssh -L ${port}:127.0.0.1:${port} THIS_HOST`)
  } else if (options.open && hasDisplay()) {
    const { default: open } = await import('open')
    const failed = (): void => say('No browser could be started. Open that address yourself.')
    await open(server.oneTimeUrl).then((browser) => browser.on('error', failed), failed)
  }
  return () => {
    server.close()
    return engine.stop()
  }
}
