// Every limit on size, nesting and rate. `npm run docs` makes docs/limits.md from the comments.

const MIB = 1024 * 1024

/** Text and tracebacks */
export const TEXT_LIMITS = {
  /** Characters kept of one line for diagnosis. */
  lineLength: 64 * 1024,
  /** Bytes of one text that is diagnosed as a whole. */
  textSize: 256 * MIB,
  /** Tracebacks inside messages inside tracebacks. Deeper ones give way to the innermost. */
  chainDepth: 50,
  /** Exceptions kept of one chain: its start and its end. */
  chainLength: 400,
  /** Frames kept of one exception: the outermost and the innermost. */
  frames: 2000,
  /** Lines kept of one message. */
  messageLines: 1000,
  /** Lines of one file that a finding quotes. */
  excerptLines: 1500,
  /** Characters of one cited line. */
  citationLength: 2000,
  /** Causes told apart in one text: the first and the last ones. Errors that ended nothing do not count. */
  failures: 500,
}

/** Stacks and dumps */
export const DUMP_LIMITS = {
  /** Bytes of one file of stacks, or of one Flight Recorder dump. */
  fileSize: 128 * MIB,
  /** Dumps in one folder. */
  files: 100_000,
  /** Levels of lists and dictionaries in a pickle that are being filled at once. */
  pickleDepth: 64,
  /** Instructions in one pickle. */
  pickleSteps: 20_000_000,
  /** Entries read of one Flight Recorder dump: the latest. */
  entries: 100_000,
  /** Ranks of one process group. */
  ranks: 200_000,
  /** Different stacks, and rows of collectives, shown for one hang. */
  groups: 200,
  /** Processes whose stacks are taken at the same time. */
  parallelSamples: 8,
  /** Sets of stacks that are kept after they were taken: the newest. */
  keptSamples: 50,
}

/** Runs */
export const RUN_LIMITS = {
  /** Folder levels searched below an opened path. */
  searchDepth: 8,
  /** Folders searched below an opened path. Those inside a run do not count. */
  searchedFolders: 5000,
  /** Text files of one folder that are tried as a console log. */
  consolesPerFolder: 10_000,
  /** `.json` and `.csv` files of one folder that are tried as a log service's export. Open any other by name. */
  exportsPerFolder: 200,
  /** Trials of a sweep whose workers' logs are all searched. In a larger one, only those that a failure points at. */
  searchedTrials: 200,
  /** Errors that ended nothing, listed for one run: the most frequent. */
  noticed: 50,
  /** Bytes kept of a text file. Of a longer one, the parts around its errors are kept. */
  textSize: 16 * MIB,
  /** Bytes of one text's errors that are all counted. After them, only errors in new words or processes are read. */
  repeatedSize: 2 * MIB,
  /** Bytes of a file that can only be read whole: a notebook, or a state file that some tool has rewritten. */
  wholeFileSize: 128 * MIB,
  /** Bytes of a log service's export, as CSV or JSON. */
  exportSize: 128 * MIB,
  /** Bytes of an export as YAML. */
  yamlExportSize: 8 * MIB,
  /** Bytes read of one error.txt: its end, if it is longer. */
  errorFileSize: 16 * MIB,
  /** Bytes of one trial in a state file, or of one line of result.json. */
  trialRecordSize: 64 * MIB,
  /** Levels kept of a trial's config. */
  configDepth: 32,
  /** Bytes kept of one entry in a log of Ray's, traceback included. */
  logRecordSize: MIB / 4,
  /** Entries kept from one log of Ray's: the newest. */
  logRecords: 50_000,
  /** Metrics of one trial, and points of each. */
  metricSeries: 200,
  metricPoints: 1000,
  /** Warnings listed for one run. The rest are counted. */
  warnings: 50,
}

/** Rules */
export const RULE_LIMITS = {
  /** Bytes of one rule file. */
  fileSize: MIB,
  /** Characters of a message that rules read: half from its start, half from its end. */
  messageLength: 8000,
  /** Characters of the text around a failure that rules read. */
  logLength: 64_000,
  /** Exceptions of a chain, and innermost frames of each, that rules read. */
  exceptions: 100,
  frames: 1200,
  /** Characters of one value quoted in an explanation. */
  valueLength: 160,
  /** Settings of a config that rules search for near names. */
  settings: 2000,
  /** Rules in one rule file. */
  rulesPerFile: 500,
  /** Characters of one pattern in a rule file, and the steps that it compiles to. */
  patternLength: 2000,
  patternSteps: 5000,
  /** Lines of one failure that is no exception. */
  signalLines: 30,
}

/** The log viewer */
export const VIEWER_LIMITS = {
  /** Characters shown of one line. */
  lineLength: 10_000,
  /** Bytes of a line that are read whole. Of a longer one, only the two ends are. */
  lineSize: 256 * 1024,
  /** Lines, and characters, of one page on either side of its anchor. */
  pageLines: 2000,
  pageLength: 600_000,
  /** Last lines, and their bytes, of each file that enter a trial's merged log. */
  mergedLines: 5000,
  mergedSize: 2 * MIB,
  /** Logs that keep their index, for each window. */
  openLogs: 32,
  /** Error lines of one file that the file tree counts. */
  errorCount: 1000,
}

/** Search */
export const SEARCH_LIMITS = {
  /** Characters of what is searched for. */
  patternLength: 2000,
  /** Matching lines shown of one search, and of one file. */
  hits: 10_000,
  fileHits: 1000,
  /** Lines shown before and after a match. */
  context: 10,
}

/** Reports */
export const REPORT_LIMITS = {
  /** Characters of a Markdown report: what a GitHub issue holds. */
  markdownLength: 65_536,
  /** Bytes of a brief on one run with up to three causes. Each further cause or run adds a third. */
  briefSize: 4000,
  /** Bytes of an HTML report. */
  htmlSize: 4_900_000,
  /** Characters of one secret that is searched for in text. */
  secretLength: 8_192,
  /** Levels of nested lists and objects in a saved report. */
  savedDepth: 600,
  /** Varying config keys that are searched for suspects. */
  suspectParameters: 500,
  /** Config keys that get a column in CSV. */
  csvParameters: 2_000,
}

/** Records of `raycause run` */
export const RECORD_LIMITS = {
  /** Days that a record of `raycause run` is kept. */
  retentionDays: 30,
  /** Records kept; the oldest go first. */
  records: 300,
  /** Bytes of all records together. */
  totalSize: 1024 * MIB,
  /** Bytes of a kept console. One older part of this size is kept too. */
  consoleSize: 16 * MIB,
  /** Bytes of one machine's events. `resources/python` repeats this limit and the next two. */
  eventsSize: 32 * MIB,
  /** Characters kept of one exception chain: its start and its end. */
  eventLength: 256 * 1024,
  /** Errors that one process keeps of tasks that belong to no trial. */
  taskErrorsPerProcess: 200,
}

/** Archives */
export const ARCHIVE_LIMITS = {
  /** Archives inside archives. */
  nesting: 3,
  /** Files and folders, nested archives included. */
  entries: 500_000,
  /** Characters of one entry's path. */
  pathLength: 4096,
  /** Bytes unpacked to disk. Checkpoints do not count. */
  unpackedSize: 16 * 1024 * MIB,
  /** Bytes decompressed, checkpoints included. */
  scannedSize: 512 * 1024 * MIB,
  /** Unpacked bytes for each packed byte. */
  ratio: 600,
  /** Bytes of a compressed `.json` or `.csv` file in a folder that is tried as an export. Open a larger one by name. */
  foundExportSize: 8 * MIB,
  /** Bytes unpacked before that ratio is checked. */
  ratioFreeSize: 256 * MIB,
}

/** Clusters */
export const CLUSTER_LIMITS = {
  /** Requests for logs under way at once. Ray's dashboard serves 100 from all its clients together. */
  concurrentRequests: 6,
  /** Milliseconds for which an answer may stall. */
  silence: 20_000,
  /** Further tries of a request that met a busy dashboard or a broken connection. */
  retries: 2,
  /** Rows of one list: the most that Ray gives. */
  listLength: 10_000,
  /** Rows kept of one list while a cluster is watched. The oldest go first. */
  keptRows: 50_000,
  /** Bytes of one list. */
  listSize: 128 * MIB,
  /** Lines fetched from the end of one log at a time. */
  logLines: 200_000,
  /** Bytes fetched from the end of one log at a time. */
  logSize: 32 * MIB,
  /** Bytes of logs kept from one cluster, in a temporary file. */
  keptSize: 4096 * MIB,
  /** Checks a second on logs that have stopped growing, all together. */
  quietChecks: 20,
}

/** Buckets */
export const BUCKET_LIMITS = {
  /** Requests under way at once, for each opened address. */
  concurrentRequests: 32,
  /** Milliseconds for which an answer may stall. */
  silence: 20_000,
  /** Further tries of a request that met throttling, a server's error or a broken connection. */
  retries: 3,
  /** Files and folders listed in one folder. */
  folderEntries: 500_000,
  /** Requests a second that look for changes, for each opened address. */
  pollsPerSecond: 10,
  /** Bytes kept in memory of what was read. */
  keptSize: 32 * MIB,
  /** Bytes of an archive that is downloaded to be opened. */
  archiveSize: 16 * 1024 * MIB,
  /** Files of a run, and their bytes, up to which the file tree downloads them to count their errors. */
  countedFiles: 1000,
  countedSize: 32 * MIB,
}

/** The MCP server */
export const MCP_LIMITS = {
  /** Characters of one answer. The rest comes in further pages. */
  answerLength: 16_000,
  /** Characters shown of one line of a log. */
  lineLength: 500,
  /** Lines read on either side of a line. */
  linesAround: 200,
  /** Seconds of one wait for a live run. */
  wait: 3600,
}

/** The engine */
export const ENGINE_LIMITS = {
  /** Bytes of one message from a window, which bounds pasted and dropped input. */
  messageSize: 192 * MIB,
  /** Bytes read from standard input. */
  stdinSize: 512 * MIB,
  /** Bytes of a saved report. */
  savedReportSize: 256 * MIB,
  /** Bytes of a `.py` file shown as source context. */
  sourceFileSize: 8 * MIB,
  /** Newest runs listed from the default and saved places. */
  recentRuns: 30,
  /** Newest runs that the window lists from one opening. */
  openedRuns: 500,
  /** Folders per live run that are watched for file events. All are polled. */
  watchedFolders: 64,
  /** Restarts of the engine within a minute, after which it starts without what was open. */
  restartsPerMinute: 3,
}

/** Pasting and dropping */
export const UPLOAD_LIMITS = {
  /** Bytes pasted, or dropped on a served window. As base64 they still fit one message. */
  size: 128 * MIB,
  /** Files and folders in one drop on a served window. */
  files: 20_000,
}
