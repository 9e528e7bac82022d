// A limit that is reached says what it is on, and its value. Archives, clusters and buckets have their own tests.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DUMP_LIMITS, ENGINE_LIMITS, REPORT_LIMITS, RULE_LIMITS, RUN_LIMITS, TEXT_LIMITS } from '../../src/core/limits'
import { readSavedReport } from '../../src/core/report/saved-report'
import { readPickle } from '../../src/core/stacks/pickle'
import { readText } from '../../src/core/text/read-text'
import { loadSavedReport } from '../../src/main/engine/saved-reports'
import { readSourceContext } from '../../src/main/engine/source-context'
import { loadRuleFiles } from '../../src/main/rule-files'
import { disk } from '../../src/main/sources/disk'
import { tracebackAt } from '../engine/client'
import { finderOf, look, pathsIn, program } from '../runs/support'
import { recording, scratchFolder } from '../support/folders'

const MIB = 2 ** 20
const LOG = `Started a local Ray instance.\n${tracebackAt('/app/train.py')}`
const LONG = 'step done\n'.repeat(MIB / 8)
const RULE = {
  id: 'a',
  category: 'storage',
  title: 'A',
  match: { message: 'a{20}' },
  explanation: 'A.',
  nextSteps: ['A.'],
  samples: ['a'.repeat(20)],
}

function folderOf(files: Record<string, string>): string {
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

const fileOf = (name: string, content: string) => join(folderOf({ [name]: content }), name)
const ruleProblems = async (...rules) =>
  (await loadRuleFiles([fileOf('a.json', JSON.stringify({ version: 1, rules }))])).problems

async function warningsOn(path: string) {
  const { runs, warnings } = await look(finderOf([path]))
  return [...warnings, ...runs.flatMap((run) => run.warnings)]
}

/** A sweep, in which the files of one name are changed. */
function sweepWith(name: RegExp, change: (text: string) => string) {
  const folder = join(recording('2.54.0-mixed-sweep'), 'ray_results')
  for (const path of pathsIn(folder, name)) writeFileSync(path, change(readFileSync(path, 'utf8')))
  return warningsOn(folder)
}

const CASES: [object, object, () => unknown, string][] = [
  [TEXT_LIMITS, { textSize: MIB }, () => readText(Buffer.from(LONG)), '1 MiB'],
  [
    DUMP_LIMITS,
    { pickleDepth: 2 },
    () => readPickle(Buffer.from('\x80\x02(((', 'latin1')),
    'nested more than 2 levels',
  ],
  [
    DUMP_LIMITS,
    { pickleSteps: 3 },
    () => readPickle(Buffer.from('\x80\x02NNNN', 'latin1')),
    'more than 3 instructions',
  ],
  [RUN_LIMITS, { searchDepth: 1 }, () => warningsOn(folderOf({ 'a/b/c.log': LOG })), 'limit of 1 levels'],
  [
    RUN_LIMITS,
    { searchedFolders: 2 },
    () => warningsOn(folderOf({ 'a/a.log': LOG, 'b/a.log': LOG })),
    'more than 2 folders',
  ],
  [
    RUN_LIMITS,
    { consolesPerFolder: 1 },
    () => warningsOn(folderOf({ 'a.log': LOG, 'b.log': LOG })),
    'more than 1 logs',
  ],
  [
    RUN_LIMITS,
    { exportsPerFolder: 1 },
    () => warningsOn(folderOf({ 'a.csv': '', 'b.csv': '' })),
    'more than 1 JSON or CSV files',
  ],
  [RUN_LIMITS, { noticed: 0 }, () => warningsOn(program('logged-errors')), 'not listed: the limit is 0'],
  [
    RUN_LIMITS,
    { wholeFileSize: MIB },
    () => warningsOn(fileOf('a.ipynb', JSON.stringify({ cells: [{ source: LONG }] }))),
    'notebook of over 1 MiB',
  ],
  [
    RUN_LIMITS,
    { exportSize: MIB },
    () => warningsOn(fileOf('a.csv', `timestamp,message\n${'1700000000000,step\n'.repeat(MIB / 16)}`)),
    '1 MiB',
  ],
  [
    RUN_LIMITS,
    { errorFileSize: MIB },
    () => sweepWith(/00003.*error\.txt$/, (text) => LONG + text),
    'longer than 1 MiB',
  ],
  [
    RUN_LIMITS,
    { warnings: 2 },
    () => sweepWith(/error\.txt$/, () => ''),
    '6 more files are missing or damaged. Only 2 are listed',
  ],
  [RUN_LIMITS, { logRecords: 1 }, () => warningsOn(recording('2.54.0-process-deaths')), 'more than 1 entries of note'],
  [RULE_LIMITS, { fileSize: 9 }, () => ruleProblems(RULE), 'rule file may hold at most 9 bytes'],
  [RULE_LIMITS, { patternSteps: 9 }, () => ruleProblems(RULE), 'the limit is 9 steps'],
  [
    REPORT_LIMITS,
    { savedDepth: 2 },
    () => readSavedReport('{"schemaVersion":1,"runs":[[[[]]]]}'),
    'more than 2 levels',
  ],
  [
    ENGINE_LIMITS,
    { savedReportSize: MIB },
    () => loadSavedReport({ source: disk, path: fileOf('a.json', LONG) }),
    'saved report may have 1 MiB',
  ],
  [
    ENGINE_LIMITS,
    { sourceFileSize: MIB },
    (file = fileOf('a.py', LONG)) =>
      readSourceContext({ file, line: 1 }, { approvedFolders: [dirname(file)], mappedFolders: [] }),
    '1 MiB, the limit for a source file',
  ],
]

test.for(CASES.map(([limits, lowered, reach, said]) => ({ limits, lowered, reach, said })))(
  '$lowered is told as $said',
  async ({ limits, lowered, reach, said }) => {
    const before = { ...limits }
    onTestFinished(() => void Object.assign(limits, before))
    Object.assign(limits, lowered)
    const [result] = await Promise.allSettled([Promise.resolve().then(() => reach())])
    expect(result.status === 'rejected' ? String(result.reason) : JSON.stringify(result.value)).toContain(said)
  },
)
