// A server that is started again has a new token, and so a new address. The place waits here for the page at that address.
import { useConnection } from '../engine/client'
import { hashOf, placeIn, type Place } from './place'
import { useStore } from './store'

const KEY = 'raycause.place'
const PATHS_KEY = 'raycause.place.paths'

export interface KeptPlace {
  place: Place
  /** The paths of each opening that held its run. */
  openings: string[][]
  /** The runs of the paths that the server was started on. */
  launchedRunIds: string[]
}

function keep(): void {
  const { place, library } = useStore.getState()
  const holding = library?.openings.filter(({ runIds }) => runIds.some((id) => id === place.runId)) ?? []
  const openings = holding.map(({ paths }) => paths).filter((paths) => paths.length > 0)
  localStorage.setItem(KEY, hashOf(place))
  localStorage.setItem(PATHS_KEY, JSON.stringify({ openings, launchedRunIds: library?.launched?.runIds ?? [] }))
}

function forget(): void {
  for (const key of [KEY, PATHS_KEY]) localStorage.removeItem(key)
}

export function keepPlaceWhileDisconnected(): void {
  useConnection.subscribe(({ state }, before) => {
    if (state === 'disconnected' && before.state !== state && before.serial > 0) keep()
    else if (state === 'connected' && before.state === 'disconnected') forget()
  })
  useStore.subscribe(({ place }, before) => {
    if (place !== before.place && useConnection.getState().state === 'disconnected') keep()
  })
}

/** It is given out once. */
export function takeKeptPlace(): KeptPlace | null {
  const place = placeIn(localStorage.getItem(KEY) ?? '')
  const paths = JSON.parse(localStorage.getItem(PATHS_KEY) ?? '{}') as Partial<KeptPlace>
  forget()
  return place.runId === null ? null : { openings: [], launchedRunIds: [], ...paths, place }
}
