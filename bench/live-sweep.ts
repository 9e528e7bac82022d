import { appendFileSync, mkdirSync, openSync, readdirSync, writeFileSync, writeSync, closeSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { extract } from 'tar'

// Its driver never said goodbye, so it is live for as long as its files grow.
const RECORDING = fileURLToPath(new URL('../test/fixtures/recordings/2.54.0-driver-sigkill.tar.gz', import.meta.url))
const FIRST_PID = 100_000

function onlyChild(folder: string): string {
  return join(folder, readdirSync(folder)[0] ?? '')
}

function rayDate(): string {
  return new Date().toLocaleString('sv').replace(' ', '_').replaceAll(':', '-')
}

/** Writes into a recorded session as a running Ray would. */
export class LiveSweep {
  private readonly session: string
  private readonly trialsFolder: string
  private readonly growing: number[] = []
  private trials = 0
  private latest = { folder: '', report: {} }

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true })
    extract({ file: RECORDING, cwd: folder, sync: true })
    this.session = onlyChild(join(folder, 'ray'))
    this.trialsFolder = join(onlyChild(onlyChild(join(this.session, 'artifacts'))), 'driver_artifacts')
  }

  /** Starts a trial, and returns the function that makes it fail at a line of its script. */
  startTrial(): (line: number, message: string) => void {
    const number = this.trials++
    const pid = FIRST_PID + number
    const id = `be0c4_${String(number).padStart(5, '0')}`
    const folder = join(this.trialsFolder, `train_model_${id}_${number}_${rayDate()}`)
    const config = { lr: 1 / (1 + (number % 97)), layers: number % 5 }
    const result = { loss: 1, timestamp: Math.floor(Date.now() / 1000), date: rayDate(), training_iteration: 1 }
    mkdirSync(folder)
    writeFileSync(join(folder, 'params.json'), JSON.stringify(config))
    this.latest = { folder, report: { ...result, trial_id: id, pid, node_ip: '127.0.0.1', config } }
    writeFileSync(join(folder, 'result.json'), `${JSON.stringify(this.latest.report)}\n`)
    return (line, message) => {
      const block = [
        `Failure # 1 (occurred at ${rayDate()})`,
        `ray::ImplicitFunc.train() (pid=${pid}, ip=127.0.0.1, repr=train_model)`,
        `  File "/home/user/project/train.py", line ${line}, in step_${line}`,
        '    check(batch)',
        `RuntimeError: ${message}\n`,
      ]
      appendFileSync(join(folder, 'error.txt'), block.join('\n'))
    }
  }

  /** Ends the latest trial well. */
  finishTrial(): void {
    const { folder, report } = this.latest
    appendFileSync(join(folder, 'result.json'), `${JSON.stringify({ ...report, done: true })}\n`)
  }

  /** Appends to the logs of the first `files` trials, which stay open as a worker's do. */
  growLogs(files: number, bytesInAll: number): void {
    while (this.growing.length < files) {
      const number = this.growing.length
      const name = `worker-${String(number).padStart(56, '0')}-01000000-${FIRST_PID + number}.${number % 2 ? 'err' : 'out'}`
      this.growing.push(openSync(join(this.session, 'logs', name), 'a'))
    }
    const line = 'step 120000 loss=0.000123 grad_norm=1.250 tokens_per_second=48213\n'
    const text = Buffer.from(line.repeat(Math.ceil(bytesInAll / files / line.length)))
    for (const file of this.growing) writeSync(file, text)
  }

  close(): void {
    for (const file of this.growing.splice(0)) closeSync(file)
  }
}
