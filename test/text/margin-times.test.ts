import { expect, test } from 'vitest'
import { timeOfMargin } from '../../src/core/text/margins'

const MOMENT = Date.UTC(2026, 0, 31, 9, 0, 1, 250)

test.each([
  ['2026-01-31T09:00:01.250123456Z', MOMENT],
  ['2026-01-31T10:00:01.250+0100', MOMENT],
  ['2026-01-31 09:00:01,250+00:00', MOMENT],
  ['2026-01-31 09:00:01.250', new Date(2026, 0, 31, 9, 0, 1, 250).getTime()],
  [String(MOMENT), MOMENT],
  ['Jan 31 09:00:01', null],
  ['2026-13-45T09:00:01Z', null],
  [undefined, null],
])('the margin’s time %s is %s', (written, time) => expect(timeOfMargin(written)).toBe(time))
