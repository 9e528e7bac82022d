import type { Cause, Noticed, Suspect } from '../model/run'
import { errorText } from '../model/strings'
import type { Evidence } from '../model/text'
import { originText } from './origin-wording'
import { clip, firstTextLine, listSome, placeText } from './wording'

const SHOWN = { line: 300, trials: 6, suspects: 3 }

export const NOTICED = 'Noticed, but ended nothing'

/** What the formats show of an error that ended nothing. Each part is at most a line. */
interface NoticedOutline {
  summary: string
  message: string
  place: string | null
  code: string | null
  origin: string | null
  trials: string
  suspects: Suspect[]
  evidence: Evidence | null
}

export function outlineNoticed(noticed: Noticed): NoticedOutline {
  const { summary, root, trials, suspects, evidence } = noticed
  const line = (text: string) => clip(text, SHOWN.line)
  return {
    summary: line(summary),
    message: line(firstTextLine(errorText(root))),
    place: root.userFrame && line(placeText(root.userFrame)),
    code: root.userFrame?.code ? line(root.userFrame.code) : null,
    origin: originText(noticed),
    trials: line(listSome(trials, SHOWN.trials)),
    suspects: suspects
      .slice(0, SHOWN.suspects)
      .map((suspect) => ({ ...suspect, parameter: line(suspect.parameter), condition: line(suspect.condition) })),
    evidence: evidence[0] ?? null,
  }
}

/** For a report on this entry alone, which has room for its chain and its steps. */
export function noticedInFull(noticed: Noticed): Cause {
  return { ...noticed, title: noticed.summary }
}
