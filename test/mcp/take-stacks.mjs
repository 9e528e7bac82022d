// usage: take-stacks.mjs CLI PATH   Takes a live run's stacks as an agent does, and prints the brief and its evidence.
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const [cli, path] = process.argv.slice(2)
const client = new Client({ name: 'test', version: '1' })
const args = [cli, 'mcp', '--stacks', path]
await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env }))
const call = async (name, input) =>
  (await client.callTool({ name, arguments: input }, { timeout: 200_000 })).content[0].text

const brief = await call('take_stacks', {})
console.log(brief)
const [, run, file, line] = /^Run id: (\S+)[^]*^Evidence:(?: |\n- )(.*):(\d+)$/m.exec(brief) ?? []
if (run) console.log(await call('read_log', { run, file, line: Number(line) }))
await client.close()
