import { useEffect, useEffectEvent, useState } from 'react'
import { shallow } from 'zustand/shallow'
import { useLive } from '../live/live-store'
import type { MountedEditor } from '../monaco/use-editor'
import { noteLog } from '../state/actions'
import { useStore } from '../state/store'
import { isFocusLost } from '../ui/focus'
import { LogEditor } from './log-editor'
import { LogWindow, NO_VIEW, type View } from './log-window'
import type { Opening } from './use-opening'
import { useViewOptions } from './view-options'

const POLL_MS = { busy: 150, idle: 400 }

/** Binds a log to the editor, and follows it while the Logs tab is in front. */
export function useLogWindow(
  mounted: MountedEditor | null,
  opening: Opening,
): { logWindow: LogWindow | null; view: View } {
  const [current, setCurrent] = useState<{ logWindow: LogWindow | null; view: View }>({
    logWindow: null,
    view: NO_VIEW,
  })
  const { logWindow } = current
  const isInFront = useStore(({ place }) => place.tab === 'logs')
  const { level, readable, fold, find, wrap } = useViewOptions()

  useEffect(() => {
    if (!mounted) return undefined
    const { editor, monaco } = mounted
    // A filter must not hide the line that was asked for.
    if (opening.log.kind === 'file' && typeof opening.at === 'object') useViewOptions.setState({ level: null })
    editor.setValue('')
    const { logOpenings } = useStore.getState()
    const isPaused = (): boolean => useLive.getState().paused
    const options = useViewOptions.getState()
    const opened: LogWindow = new LogWindow(opening.log, new LogEditor(mounted), options, isPaused, (view) => {
      setCurrent({ logWindow: opened, view })
      if (logOpenings === useStore.getState().logOpenings) noteLine(view)
    })
    const { KeyCode } = monaco
    const listeners = [
      editor.onDidScrollChange(trackDistance((distance) => opened.moved(distance))),
      editor.onDidChangeCursorPosition(() => opened.cursorMoved()),
      editor.onMouseUp(() => editor.getSelection()?.isEmpty() && opened.unfoldAtCursor()),
      editor.onKeyDown((event) => {
        const toStart =
          (event.ctrlKey && event.keyCode === KeyCode.Home) || (event.metaKey && event.keyCode === KeyCode.UpArrow)
        const toEnd =
          (event.ctrlKey && event.keyCode === KeyCode.End) || (event.metaKey && event.keyCode === KeyCode.DownArrow)
        if (event.keyCode === KeyCode.Enter) opened.unfoldAtCursor()
        else if ((toStart || toEnd) && !event.shiftKey) void opened.goTo(toStart ? 'start' : 'end')
        else return
        event.preventDefault()
        event.stopPropagation()
      }),
    ]
    if (opening.follow) opened.follow(true)
    else void opened.goTo(opening.at)
    return () => {
      opened.close()
      for (const listener of listeners) listener.dispose()
    }
  }, [mounted, opening])

  useEffect(() => {
    if (!logWindow || !isInFront) return undefined
    let timer: ReturnType<typeof setTimeout> | undefined
    let isWanted = true
    const poll = async (): Promise<void> => {
      const isBusy = await logWindow.poll()
      if (isWanted) timer = setTimeout(() => void poll(), isBusy ? POLL_MS.busy : POLL_MS.idle)
    }
    void poll()
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [logWindow, isInFront])

  useEffect(() => {
    if (isInFront && isFocusLost()) mounted?.editor.focus()
  }, [mounted, opening, isInFront])

  const applyOptions = useEffectEvent(() => logWindow?.setOptions({ level, readable, fold, find }))
  useEffect(() => applyOptions(), [level, readable, fold, find])
  useEffect(() => mounted?.editor.updateOptions({ wordWrap: wrap ? 'on' : 'off' }), [mounted, wrap])
  return current
}

function noteLine({ reading, isFollowing }: View): void {
  if (!reading || reading.line === 0) return
  const at = isFollowing ? null : { file: reading.file, line: reading.line }
  if (!shallow(at, useStore.getState().place.log?.at)) noteLog({ at })
}

/** A change of the editor's size or content moves the scroll position too, but not by the user's hand. */
function trackDistance(
  onMove: (distance: number) => void,
): (event: { scrollTop: number; scrollHeightChanged: boolean }) => void {
  let last = 0
  return ({ scrollTop, scrollHeightChanged }) => {
    onMove(scrollHeightChanged ? 0 : scrollTop - last)
    last = scrollTop
  }
}
