import { firstLine } from '../../../core/model/strings'
import type { LogRecord } from '../files/log-record'
import type { LogFormat } from '../files/ray-log'

const RAISED_IN_DRIVER = 'Full stack trace:'
const SKIPPED = 'Ignoring this exception with remaining'

export const DATA_LOG: LogFormat = {
  kind: 'python',
  markers: [RAISED_IN_DRIVER, 'Dataset execution will now abort', SKIPPED],
}

/** `max_errored_blocks` let the dataset go on without the block. */
export function wasSkipped({ text }: LogRecord): boolean {
  return firstLine(text).includes(SKIPPED)
}

/** An aborted dataset is logged twice; the second entry has the whole traceback. */
export function dataFailures(records: LogRecord[]): LogRecord[] {
  return records.filter(
    (record, index) =>
      wasSkipped(record) ||
      record.text.includes(RAISED_IN_DRIVER) ||
      !records[index + 1]?.text.includes(RAISED_IN_DRIVER),
  )
}
