// Each command loads its own code, so that `diagnose` starts without the server's and `run` without either.
import { Command, InvalidArgumentError, Option } from 'commander'
import { REPORT_FORMATS } from '../../core/model/export'
import { reasonOf } from '../sources/file-errors'
import { VERSION } from '../version'
import type { DiagnoseOptions } from './diagnose-command'
import type { McpOptions } from './mcp-command'
import type { ServeOptions } from './serve-command'
import { endQuietlyOnClosedPipe, EXIT, onStopSignal, say } from './terminal'

const PATHS = 'results folder, Ray session, log file, archive, saved report, dashboard or bucket URL, or - for stdin'

const EXAMPLES = `
Examples:
  raycause                                  list the runs on this machine
  raycause ~/ray_results/my_sweep           open one run
  raycause http://localhost:8265            read a cluster through its dashboard
  raycause s3://team/ray_results/my_sweep   read a run in a bucket
  raycause serve --port 8275 --no-open      serve the window for an SSH forward
  raycause diagnose                         explain the newest run
  raycause run -- python train.py           keep the errors that Ray would lose`

const DIAGNOSE_EXAMPLES = `
Exit status: 0 no cause, 1 causes found, 2 bad usage or a PATH that cannot be read,
3 with --strict: no cause, but a run's outcome is unknown.

Examples:
  raycause diagnose ~/ray_results/my_sweep --watch
  raycause diagnose run.tar.gz --format markdown --anonymize
  raycause diagnose --output before.json; raycause diagnose --baseline before.json
  kubectl logs ray-head | raycause diagnose -`

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.')
  return Number(text)
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

function rulesOption(): Option {
  return new Option('--rules <file>', 'also use the rules in this JSON or YAML file; may be repeated').argParser(
    collect,
  )
}

function withWindowOptions(command: Command): Command {
  return command
    .argument('[path...]', PATHS)
    .option('--port <n>', 'port of a served window; 0 picks one (default: 8275, or any if that is taken)', parsePort)
    .option('--no-open', 'start no browser for a served window')
    .addOption(rulesOption())
}

const program = new Command('raycause')
  .description('Finds the real cause of failed Ray runs. With no command, opens the window.')
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Run `raycause --help` for the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.badInput))
  .addHelpText('after', EXAMPLES)

withWindowOptions(program).action(async (paths: string[], options: ServeOptions) => {
  onStopSignal()
  await (await import('./launch-window')).launchWindow(paths, options)
})

withWindowOptions(program.command('serve'))
  .description('serve the window on loopback; the first line printed is its address')
  .action(async (paths: string[], options: ServeOptions) => {
    onStopSignal()
    await (await import('./serve-command')).serveCommand(paths, options)
  })

program
  .command('diagnose')
  .description('print how each run ended, and why it failed; with no path, for the newest local run')
  .argument('[path...]', PATHS)
  .addOption(new Option('--format <format>', "by default text, or what --output's ending says").choices(REPORT_FORMATS))
  .option('--output <file>', 'write the report to a file')
  .option('--anonymize', 'replace user names, private folders, hosts and addresses')
  .option('--hide <word>', 'replace this word in the report; may be repeated', collect)
  .option('--baseline <report>', 'say which causes are new, still there, gone or not known since a saved JSON report')
  .option('--job <id>', 'only this job of a session or cluster: its submission id, or the id that Ray gave its driver')
  .option('--stacks', 'first take the stacks of each live run, to see why it is stuck')
  .option('--strict', "exit with 3 when there is no cause but a run's outcome is unknown")
  .option('--watch', 'keep reading, and print each new cause and outcome as it comes')
  .addOption(rulesOption())
  .addHelpText('after', DIAGNOSE_EXAMPLES)
  .action(async (paths: string[], options: DiagnoseOptions & { watch?: boolean }) => {
    if (options.output !== undefined)
      (await import('./output-guard')).refuseInputAsOutput(options.output, paths, options)
    if (options.watch) process.exit(await (await import('./watch-command')).watchCommand(paths, options))
    onStopSignal()
    process.exit(await (await import('./diagnose-command')).diagnoseOnce(paths, options))
  })

program
  .command('mcp')
  .description('answer a coding agent about runs: a read-only Model Context Protocol server on stdio')
  .argument('[path...]', 'what it may read; with none, the default and saved places')
  .option('--stacks', 'also let the agent take the stacks of a live run')
  .option('--anonymize', 'replace user names, private folders, hosts and addresses')
  .option('--hide <word>', 'replace this word in every answer; may be repeated', collect)
  .addOption(rulesOption())
  .addHelpText('after', '\nExample:\n  claude mcp add raycause -- raycause mcp ~/ray_results')
  .action(async (paths: string[], options: McpOptions) => {
    onStopSignal()
    ;(await import('./mcp-command')).mcpCommand(paths, options)
  })

program
  .command('run')
  .description('run a Ray program, and keep the errors that Ray would lose')
  .usage('[--open] -- <command...>')
  .argument('<command...>', 'the program and its arguments')
  .option('--open', 'also open the live window', false)
  .passThroughOptions()
  .addHelpText('after', '\nExample:\n  raycause run --open -- python train.py --epochs 10')
  .action(async (command: string[], options: { open: boolean }) => {
    await (await import('./run-command')).runCommand(command, options)
  })

endQuietlyOnClosedPipe()
program.parseAsync().catch((error: unknown) => {
  say(reasonOf(error))
  process.exit(EXIT.badInput)
})
