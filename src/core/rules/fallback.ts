import { catcherIndex } from '../traceback/follow-ups'
import type { Clues } from './clues'
import { FIRM_GUESSES, FRAMEWORK_GUESSES, type Guess, GUESSES } from './guesses'
import { frameworkFrame, libraryOf, requestSteps, restatement, whereRaised, whoRaised } from './known-facts'
import type { Advice } from './rule'
import { fullKey, settingsMentioned, shownSetting } from './run-settings'
import { code, optional, packageOf, place, userLine, workerLog } from './wording'

function knownOf(clues: Clues): string {
  const statement = clues.raisedByUser ? '' : optional`: the statement is ${code(clues.innermost?.code)}`
  const message = optional`It says ${code(clues.text)}.` || `It has no message${statement}.`
  return [whoRaised(clues), message, restatement(clues), whereRaised(clues)].filter(Boolean).join(' ')
}

function inUserCode(clues: Clues): Advice {
  const isOwn = clues.framesBelowUser.length === 0
  const callee = clues.framesBelowUser[0]?.function
  return {
    category: 'user-code',
    confidence: 'medium',
    title: isOwn ? `${clues.type} in your code` : `${clues.type} from a call in your code`,
    explanation: knownOf(clues),
    nextSteps: [
      ...requestSteps(clues),
      isOwn
        ? `Look at the values that reach ${userLine(clues)}.`
        : `Look at what ${userLine(clues)} passes${optional` to ${!callee?.startsWith('_') && code(callee)}`}${optional`: ${code(clues.situation.userFrame?.code)}`}.`,
      !isInDriver(clues) && 'To debug it without Ray, call the function directly with the same arguments or config.',
    ],
  }
}

/** Ray takes a generator's only frame for its own and cuts it, so the user's line is just the one that waited. */
function inRemoteCall(clues: Clues): Advice {
  const callee = code(clues.situation.root.process, 'a remote call')
  return {
    category: 'user-code',
    confidence: 'medium',
    title: `${clues.type} in a remote call`,
    explanation: `${code(clues.type)} was raised in ${callee}, whose result ${userLine(clues)} fetched. Ray cut the frame with its line number.`,
    nextSteps: [`Look in ${callee} for the statement that is printed just above the exception.`],
  }
}

/** Ray cuts the outer frames of a chain's first exception, and the user's line is then that of a later one. */
function beforeHandler(clues: Clues): Advice {
  return {
    category: 'user-code',
    confidence: 'medium',
    title: `${clues.type} from a call in your code`,
    explanation: `${code(packageOf(clues.innermost), 'A library')} raised ${code(clues.type)}.${optional` It says ${code(clues.text)}.`} Ray cut the frame of your call: ${userLine(clues)} ran while the error was being handled, and failed too.`,
    nextSteps: [`Look for the call in the \`try\` block that comes before ${userLine(clues)}.`],
  }
}

function showsOnlyHandler({ situation: { root, exceptions, userFrame } }: Clues): boolean {
  const later = exceptions.find(
    ({ frames, link }) => link === 'during-handling' && frames.some((each) => each === userFrame),
  )
  return later !== undefined && later !== root && root.frames.length > 0 && catcherIndex(root, later) < 0
}

function lostItsFrame({ situation: { root, exceptions, userFrame, originLost } }: Clues): boolean {
  const isFromElsewhere = exceptions.some(({ children, pid }) => children.includes(root) && pid !== root.pid)
  return isFromElsewhere && root.frames.length === 0 && userFrame !== null && !originLost
}

function isInDriver({ situation: { root } }: Clues): boolean {
  return root.pid === null && root.frames[0]?.function === '<module>'
}

function guessesFor(clues: Clues, isDirect: boolean): Guess[] {
  if (clues.situation.originLost) return []
  const isUnderFramework =
    clues.frameworks.length > 0 && !clues.situation.userFrame && clues.innermost?.owner === 'library'
  if (frameworkFrame(clues) || isUnderFramework) return [...FIRM_GUESSES, ...FRAMEWORK_GUESSES]
  return isDirect ? FIRM_GUESSES : [...FIRM_GUESSES, ...GUESSES]
}

/** Where to read on: the code that raised it, the user's call, or the process's own log. */
function lookStep(clues: Clues): string {
  const frame = frameworkFrame(clues)
  if (frame) return `See what ${libraryOf(frame)} expects in ${place(frame)}${optional`: ${code(frame.code)}`}.`
  return isInDriver(clues)
    ? `Check the arguments of the call in ${userLine(clues, 'your script')}.`
    : `Read what the process printed last, in ${workerLog(clues)}.`
}

/** For a failure that no rule knows: says only what its type, place and words show. */
export function explainUnknown(clues: Clues): Advice {
  if (clues.type === null) {
    const explanation = 'These lines show a failure, but they hold no exception and no rule knows them.'
    return {
      confidence: 'low',
      explanation,
      nextSteps: [`Read what the process printed last, in ${workerLog(clues)}.`],
    }
  }
  if (clues.raisedByUser) return inUserCode(clues)

  const isDirect =
    clues.situation.userFrame !== null &&
    !frameworkFrame(clues) &&
    !clues.framesBelowUser.some(({ owner }) => owner === 'ray')
  const guess = guessesFor(clues, isDirect).find((each) => each.fits(clues))
  if (isDirect && !guess && showsOnlyHandler(clues)) return beforeHandler(clues)
  if (isDirect && !guess) return lostItsFrame(clues) ? inRemoteCall(clues) : inUserCode(clues)

  const settings = settingsMentioned(clues).map((setting) => shownSetting(setting))
  const inside = clues.raisedByFramework?.name ?? packageOf(clues.innermost)
  return {
    category: guess?.category,
    confidence: 'low',
    title: `${clues.type}${optional` inside ${inside}`}`,
    explanation: `${knownOf(clues)} No rule knows this error.${optional` The category is a guess: such errors mostly come from ${guess?.source}.`}`,
    nextSteps: [
      ...requestSteps(clues),
      optional`Check ${settings.join(', ') || code(fullKey(clues))}, which the error names.`,
      guess?.step,
      lookStep(clues),
    ],
  }
}
