import { resolve } from 'node:path'
import { unescape } from 'node:querystring'
import { isLocalPath } from '../typed-paths'

interface LaunchArguments {
  paths: string[]
  ruleFiles: string[]
}

function pathOf(argument: string, folder: string): string {
  // A Linux desktop hands over what was dropped on the launcher as file URLs.
  if (process.platform === 'linux' && argument.startsWith('file:///')) return unescape(argument.slice('file://'.length))
  return isLocalPath(argument) ? resolve(folder, argument) : argument
}

/** `unpackaged`: Electron was given the app's folder as its first argument. Chromium's switches are passed over. */
export function parseLaunchArguments(argv: string[], unpackaged: boolean, folder: string): LaunchArguments {
  // `--rules FILE` means `--rules=FILE`.
  const given = argv.slice(1).flatMap((argument, index, all) => {
    if (argument === '--rules') return []
    return all[index - 1] === '--rules' ? `--rules=${argument}` : argument
  })
  const named = given.filter((argument) => !argument.startsWith('-')).slice(unpackaged ? 1 : 0)
  const ruleFiles = given.flatMap((argument) => /^--rules=(.+)/.exec(argument)?.[1] ?? [])
  return {
    paths: named.map((argument) => pathOf(argument, folder)),
    ruleFiles: ruleFiles.map((file) => resolve(folder, file)),
  }
}
