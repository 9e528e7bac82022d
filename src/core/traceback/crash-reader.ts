// A process that dies of a signal: Ray's signal handler, faulthandler and the C++ runtime each print a part.
import { TEXT_LIMITS } from '../limits'
import type { ChainNode, Frame } from '../model/finding'
import { precompiled } from '../text/precompiled'
import { matchesOutsideData } from '../text/quoted-data'
import { readFrame } from './frame-line'

export const CRASH_HEADLINES = [
  String.raw`Fatal Python error: `,
  String.raw`Windows fatal exception: `,
  String.raw`\*\*\* SIG(?:SEGV|ABRT|BUS|ILL|FPE|TRAP)\b`,
  String.raw`terminate called |terminating (?:with|due to) uncaught exception`,
  String.raw`Check failed: (?!" )`,
  String.raw`Unexpected (?:segmentation fault|bus error|floating-point exception) encountered in worker`,
  String.raw`\(interrupted by signal \d{1,2}: ?SIG(?:SEGV|ABRT|BUS|ILL|FPE)\)|\d segmentation fault `,
  String.raw`Unhandled exception: \w+\. what\(\)`,
  String.raw`(?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception) +\(core dumped\)`,
  String.raw`(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): `,
  String.raw`double free or corruption|corrupted (?:size vs|double-linked)`,
].join('|')

const HEADLINE = precompiled(new RegExp(`${CRASH_HEADLINES}|^Segmentation fault(?:: 11)?$`))
const LOG_PREFIX = /^\[[^\]]{10,80}\] (?:\(\w+\) )?logging\.cc:\d+: */
const STACK_START = /^(Stack|Current thread \w+|Thread \w+)(?: \[.{0,80}\])? \(most recent call first\)/
const NATIVE_FRAME =
  /^(?:PC: )?@ +(?:0x[\da-f]+|\.\.\.)(?: +(?:\d+|\(unknown\)))? *(.*)|^frame #\d+: (.*)|^\S{1,500}\(\S{0,500}\) ?\[0x[\da-f]+\] ?(.*)/
const FILLER =
  /^(?:Extension modules:|\*\*\* |Stack trace:|<no Python frame>|\.\.\.$|Python runtime state|Garbage-coll)/
const MOST_STRAY_LINES = 6
const MOST_HEADLINES = 12

export function isCrashHeadline(text: string): boolean {
  return matchesOutsideData(HEADLINE, text)
}

export class CrashReader {
  private readonly headlines = new Map<string, number>()
  private python: Frame[] = []
  private native: Frame[] = []
  private stack: 'none' | 'crashed' | 'other' = 'none'
  private nativeIsComplete = false
  private strays = 0
  private endLine: number

  constructor(private readonly line: number) {
    this.endLine = line
  }

  get isOver(): boolean {
    return this.strays > MOST_STRAY_LINES
  }

  /** Whether this headline belongs to another crash, as in a log where several processes have no prefix. */
  isAnother(text: string): boolean {
    return this.python.length > 0 && /^Fatal Python error|^\*\*\* SIG/.test(text)
  }

  /** Returns whether the trimmed line is part of the crash. */
  take(number: number, line: string): boolean {
    if (line === '') return true
    const taken = this.read(number, line.replace(LOG_PREFIX, ''))
    this.strays = taken ? 0 : this.strays + 1
    if (taken) this.endLine = number
    return taken
  }

  toNode(file: string): ChainNode {
    const all = [...this.headlines.keys()]
    const fatal = all.find((text) => text.includes('Fatal Python error')) ?? all[0] ?? ''
    return {
      type: null,
      message: [fatal, ...all.filter((text) => text !== fatal)].join('\n'),
      frames: [...this.python.toReversed(), ...this.native.toReversed()],
      pid: null,
      children: [],
      link: null,
      role: 'root',
      reason: '',
      printedAt: {
        file,
        line: Math.min(this.line, this.endLine),
        endLine: Math.max(this.line, this.endLine),
        messageLine: this.headlines.get(fatal) ?? this.line,
      },
    }
  }

  private read(number: number, text: string): boolean {
    if (HEADLINE.test(text) || text.startsWith('what():')) {
      if (!this.headlines.has(text) && this.headlines.size < MOST_HEADLINES) this.headlines.set(text, number)
      // Ray prints the native stack twice, the second time through its logger.
      this.nativeIsComplete = this.native.length > 0
      return true
    }
    const stack = STACK_START.exec(text)?.[1]
    if (stack) {
      const crashed = stack.startsWith('Current') || (this.stack === 'none' && this.python.length === 0)
      if (crashed) this.python = []
      this.stack = crashed ? 'crashed' : 'other'
      return true
    }
    const frame = /, line \d+ in/.test(text) ? readFrame(text) : null
    if (frame) {
      if (this.stack !== 'other' && this.python.length < TEXT_LIMITS.frames)
        this.python.push({ ...frame, owner: 'library', logLine: number })
      return true
    }
    const native = NATIVE_FRAME.exec(text)
    if (native) this.addNative(number, native[1] ?? native[2] ?? native[3] ?? '')
    return native !== null || FILLER.test(text)
  }

  private addNative(logLine: number, symbol: string): void {
    if (this.nativeIsComplete || this.native.length >= TEXT_LIMITS.frames) return
    if (/^(?:$|\(unknown\)|and at least|\+ 0x|<unknown)/.test(symbol.trim())) return
    this.native.push({ file: '<native>', line: 0, function: symbol.trim(), owner: 'native', logLine })
  }
}
