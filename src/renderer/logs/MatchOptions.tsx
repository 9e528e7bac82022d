import { CaseSensitive, Regex } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TextQuery } from '../../core/protocol'
import { IconButton } from '../ui/Button'

type Options = Pick<TextQuery, 'matchCase' | 'regex'>

export function MatchOptions({
  matchCase,
  regex,
  onChange,
}: Options & { onChange: (change: Partial<Options>) => void }): ReactNode {
  return (
    <>
      <IconButton
        label="Match case"
        icon={CaseSensitive}
        aria-pressed={matchCase}
        onClick={() => onChange({ matchCase: !matchCase })}
      />
      <IconButton
        label="Regular expression"
        icon={Regex}
        aria-pressed={regex}
        onClick={() => onChange({ regex: !regex })}
      />
    </>
  )
}
