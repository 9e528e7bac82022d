import { FileText, Folder, FolderX, Pin, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Library } from '../../core/protocol'
import { AddPath } from '../settings/AddPath'
import { changeSettings, including, without } from '../settings/change-settings'
import { IconButton } from '../ui/Button'
import { closeOpenings } from './close-opening'
import styles from './start.module.css'

const ORIGINS = { default: 'default', saved: 'added by you', opened: 'opened this time' }

export function Places({ places, openings }: Pick<Library, 'places' | 'openings'>): ReactNode {
  const shown = places.filter((place, index) => places.findIndex(({ path }) => path === place.path) === index)
  return (
    <section aria-labelledby="places">
      <h2 id="places">Where Raycause looks</h2>
      {shown.length > 0 && (
        <ul className={styles.card}>
          {shown.map(({ path, exists, isFile, origin }) => (
            <li key={path} className={styles.place}>
              {isFile ? <FileText aria-hidden /> : exists ? <Folder aria-hidden /> : <FolderX aria-hidden />}
              <code className="truncate" title={path}>
                {path}
              </code>
              <small>
                {ORIGINS[origin]}
                {!exists && ' · not there yet'}
              </small>
              {origin === 'saved' && (
                <IconButton
                  icon={X}
                  size="small"
                  label={`Stop looking in ${path}`}
                  onClick={() => changeSettings((settings) => ({ places: without(settings.places, path) }))}
                />
              )}
              {origin === 'opened' && exists && !isFile && (
                <IconButton
                  icon={Pin}
                  size="small"
                  label={`Always look in ${path}`}
                  onClick={() => changeSettings((settings) => ({ places: including(settings.places, path) }))}
                />
              )}
              {origin === 'opened' && (
                <IconButton
                  icon={X}
                  size="small"
                  label={`Close ${path}`}
                  onClick={() => closeOpenings(openings.filter(({ paths }) => paths.includes(path)))}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      <AddPath
        label="Add a place"
        placeholder="Add your storage_path or Ray temp folder, for good"
        change={(settings, path) => ({ places: including(settings.places, path) })}
      />
    </section>
  )
}
