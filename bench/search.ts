import { once } from 'node:events'
import { createBirpc } from 'birpc'
import { WebSocket } from 'ws'
import type { EngineApi } from '../src/core/protocol'
import { serve } from '../test/support/serve'
import { median, printRow, race, timeCommand } from './measure'
import { ms, RIPGREP } from './peers'

// Each stays under the limit on matches, so that every file is read to its end.
const PATTERNS = ['cannot reshape', 'Fatal Python|(Key|FloatingPoint)Error']
const QUERY = { regex: true, matchCase: true, context: 0, trialId: null, kinds: [], level: null, path: null }

let onHits = (): void => {}

/** Asks the built engine over its socket, as a window does. */
export async function benchSearch(largeRun: string): Promise<void> {
  const server = await serve([], process.env as Record<string, string>)
  const { host, origin, search } = new URL(server.url)
  const socket = new WebSocket(`ws://${host}/socket${search}`, { origin })
  try {
    await once(socket, 'open')
    const ignore = (): void => {}
    const engine = createBirpc<EngineApi, object>(
      { searchHits: () => onHits(), libraryChanged: ignore, logsChanged: ignore },
      {
        post: (message: string) => socket.send(message),
        on: (receive) => void socket.on('message', (message: Buffer) => receive(message.toString())),
        serialize: JSON.stringify,
        deserialize: JSON.parse,
        timeout: -1,
      },
    )
    const [runId = ''] = (await engine.open({ kind: 'paths', paths: [largeRun] })).runIds
    await measureSearches(engine, runId, largeRun)
  } finally {
    socket.close()
    await server.stop()
  }
}

async function measureSearches(
  engine: Pick<EngineApi, 'locateFile' | 'search'>,
  runId: string,
  largeRun: string,
): Promise<void> {
  const listingStart = performance.now()
  await engine.locateFile(runId, null)
  const listing = performance.now() - listingStart

  for (const pattern of PATTERNS) {
    const firstHits: number[] = []
    const time = await race({
      ripgrep: () => timeCommand(RIPGREP, ['--line-number', '-e', pattern, largeRun]),
      async ours() {
        const start = performance.now()
        let firstAt = Infinity
        onHits = () => void (firstAt = Math.min(firstAt, performance.now()))
        const { state } = await engine.search(runId, 1, { ...QUERY, pattern })
        if (state !== 'complete' || firstAt === Infinity)
          throw new Error(`The search for ${pattern} was not a whole one.`)
        firstHits.push(firstAt - start)
        return performance.now() - start
      },
    })
    printRow({
      what: `Search of the whole run for \`${pattern.replaceAll('|', '\\|')}\``,
      measured: `${ms(time.ours)}, ${(time.ours / time.ripgrep).toFixed(2)}x`,
      peer: `ripgrep ${ms(time.ripgrep)}`,
      target: '1.3x',
      met: time.ours <= 1.3 * time.ripgrep,
    })
    const first = median(firstHits)
    printRow({ what: 'Its first hits', measured: ms(first), target: '200 ms', met: first <= 200 })
  }
  printRow({
    what: 'Listing the files, once before a first search or log',
    measured: ms(listing),
  })
}
