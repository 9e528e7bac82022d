// usage: npm test [-- --all]
import { parseArgs } from 'node:util'
import { npm, setUp } from './set-up.mjs'

const { all } = parseArgs({ options: { all: { type: 'boolean' } } }).values

setUp()
const unit = npm(['run', '--silent', 'test:unit', '--', ...(all ? [] : ['--project=quick'])])
const window = npm(['run', '--silent', 'test:window', '--', ...(all ? [] : ['--project=served', '--grep=@quick'])])
if (!all) console.log('These were the quick tests. `npm test -- --all` runs the others too.')
process.exit(unit || window)
