/** How much of a diagnosis a format with a size limit shows. */
interface Detail {
  /** Causes in full, over all runs, and causes named in a list. */
  causes: number
  listed: number
  /** Errors that ended nothing, for each run. */
  noticed: number
  /** Characters of one message, sentence or config. */
  text: number
  exceptions: number
  /** Frames of one exception, and whether those of Ray and libraries are among them. */
  frames: number
  libraryFrames: boolean
  evidence: number
  /** Lines around each line of evidence. */
  context: number
  trials: number
}

/** From most to least. The last is small enough for any diagnosis. */
const LEVELS = Array.from({ length: 7 }, (_, level): Detail => {
  const of = (...byLevel: number[]): number => byLevel[level] ?? 0
  return {
    causes: of(100, 30, 20, 10, 4, 1, 1),
    listed: of(1000, 200, 100, 50, 30, 10, 3),
    noticed: of(20, 10, 10, 5, 3, 2, 1),
    text: of(20_000, 4_000, 2_000, 1_500, 1_000, 600, 150),
    exceptions: of(100, 30, 12, 8, 6, 4, 1),
    frames: of(300, 60, 20, 10, 8, 5, 2),
    libraryFrames: level < 2,
    evidence: of(20, 10, 5, 4, 3, 3, 1),
    context: of(3, 3, 2, 1, 1, 0, 0),
    trials: of(10_000, 5_000, 2_000, 1_000, 500, 100, 10),
  }
})

/** Cuts things to a level of detail, and remembers what it left out. */
export class Trimmer {
  private readonly omitted = new Set<string>()
  private causesLeft: number

  constructor(readonly detail: Detail) {
    this.causesLeft = detail.causes
  }

  leaveOut(what: string): void {
    this.omitted.add(what)
  }

  first<Item>(items: Item[], most: number, what: string): Item[] {
    if (items.length > most) this.leaveOut(what)
    return items.slice(0, most)
  }

  /** Those of a run's causes that there is still room to show in full. */
  inFull<Item>(causes: Item[]): Item[] {
    const shown = this.first(causes, this.causesLeft, 'the details of the smaller causes')
    this.causesLeft -= shown.length
    return shown
  }

  /** Keeps both ends, since a long message often has its point at the end. */
  text(text: string, most = this.detail.text): string {
    if (text.length <= most) return text
    this.leaveOut('the middle of long texts')
    return `${text.slice(0, Math.floor(most * 0.7))} […] ${text.slice(-Math.floor(most * 0.3))}`
  }

  omissions(): string | null {
    if (this.omitted.size === 0) return null
    return `Left out for size: ${[...this.omitted].join('; ')}. The JSON report has everything.`
  }
}

/** Renders at the most detailed level that fits. */
export function renderToFit(render: (trimmer: Trimmer) => string, fits: (content: string) => boolean): string {
  let content = ''
  for (const detail of LEVELS) {
    content = render(new Trimmer(detail))
    if (fits(content)) break
  }
  return content
}
