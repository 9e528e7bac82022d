// What every report shows of a stall.
import { plural } from '../model/counts'
import { foldLabel, splitFrames } from '../model/frame-folds'
import { baseName } from '../model/paths'
import { foldsInBranch, type StackBranch, stackTree } from '../model/stack-tree'
import type { Stall } from '../model/stall'
import { withoutBackticks } from '../model/strings'
import { oneLine } from './plain-text'
import { clip } from './wording'

const MOST = { waits: 12, stackLines: 80, collectives: 24, length: 200 }

export const STALL_HEADINGS = { waits: 'Who waits for whom', stacks: 'Stacks', collectives: 'Last collectives' }
export const COLLECTIVE_COLUMNS = ['Group', 'Ranks', 'Launched', 'Finished', 'Waits in']

interface StallOutline {
  /** Sentences in which `backticks` mark code. */
  waits: string[]
  /** Indented lines of plain text. */
  stacks: string[]
  /** The cells of `COLLECTIVE_COLUMNS`. */
  collectives: string[][]
}

const short = (text: string): string => clip(oneLine(text), MOST.length)

function cut(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… ${plural(lines.length - most, 'more line')}`] : lines
}

function branchLines(branch: StackBranch): string[] {
  const frames = splitFrames(branch.frames, foldsInBranch(branch)).flatMap(({ frames, folds }) =>
    folds
      ? `… ${foldLabel(frames)}`
      : frames.map((frame) => short(`${baseName(frame.file)}:${frame.line} in ${frame.function}`)),
  )
  const isOrigin = branch.groups.every(({ role }) => role === 'origin')
  const heading = `${short(withoutBackticks(branch.label))}${isOrigin ? '  ← began here' : ''}`
  return [heading, ...[...frames, ...branch.branches.flatMap(branchLines)].map((line) => `  ${line}`)]
}

export function outlineStall({ groups, collectives }: Stall): StallOutline {
  const waits = groups.map(({ label, doing, waitsFor, hasMoved }) => {
    const awaited = waitsFor.flatMap((index) => groups[index]?.label ?? []).join('; ')
    return short(`${label} ${doing}${hasMoved ? ', and moved between samples' : ''}${awaited && ` → ${awaited}`}`)
  })
  const rows = collectives.map(({ group, label, enqueued, completed, operation, isBehind }) =>
    [
      group,
      label.replace(/^ranks? /, ''),
      `${enqueued}${isBehind ? ' (behind)' : ''}`,
      `${completed}`,
      operation ?? '',
    ].map(short),
  )
  const unlisted = rows.splice(MOST.collectives).length
  return {
    // The explanation has already told of a single group.
    waits: groups.length > 1 ? cut(waits, MOST.waits) : [],
    stacks: cut(stackTree(groups).flatMap(branchLines), MOST.stackLines),
    collectives: unlisted > 0 ? [...rows, [`… ${plural(unlisted, 'more row')}`, '', '', '', '']] : rows,
  }
}
