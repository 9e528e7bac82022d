import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { Privacy, type PrivacyOptions } from '../mcp/privacy'
import { Runs } from '../mcp/runs'
import { createServer } from '../mcp/server'
import { openRuns } from './open-runs'
import { isPiped } from './piped-input'
import { say } from './terminal'

export interface McpOptions extends PrivacyOptions {
  rules?: string[]
  stacks?: boolean
}

/** Serves until the client closes its end. Paths are opened at the first call, so that their faults reach the agent. */
export function mcpCommand(paths: string[], options: McpOptions): void {
  if (paths.some(isPiped)) throw new Error('`mcp` talks to its client over stdin. Save the log and name the file.')
  const runs = new Runs(() => openRuns(paths, options), new Privacy(options))
  serveStdio(() => createServer(runs, options), { onerror: ({ message }) => say(message) })
  if (process.stdin.isTTY) say('This is a server for a coding agent to start. Press Ctrl+C to stop.')
  process.stdin.once('end', () => runs.close())
}
