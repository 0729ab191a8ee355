// The fields of the API's answers that the pages use. Times are strings, as in 2026-01-31T12:00:00Z.

/**
 * @typedef {object} Build
 * @property {number} build
 * @property {string} driver
 * @property {string} version
 * @property {string} digest
 * @property {string} first_seen
 */

/**
 * @typedef {object} BuildDescription
 * @property {string} platform
 * @property {string} device
 * @property {string} version
 * @property {?string} platform_version
 * @property {?string} device_version
 * @property {?string} llvm
 * @property {?string} library
 * @property {string} build
 * @property {string[]} env
 */

/** @typedef {Build & {present: boolean, description: BuildDescription}} DescribedBuild */
/** @typedef {{day: string, ran: number, passed: number, new_build: boolean}} Day */
/**
 * @typedef {Build & {device: ?string, present: boolean, open_bugs: number, new_bugs: number,
 *   days: Day[]}} Driver
 */

/**
 * @typedef {object} Activity
 * @property {string} state
 * @property {string} line
 * @property {number} [done]
 * @property {number} [total]
 * @property {number} [bug]
 * @property {?string} [stage]
 * @property {number} [tokens_before]
 * @property {number} [tokens]
 * @property {number} [queries]
 * @property {number} [kernels]
 * @property {number} [seconds]
 */

/**
 * @typedef {object} Status
 * @property {boolean} running
 * @property {?Activity} activity
 * @property {?{started_at: string, ended_at: string, cases: number}} last_sweep
 * @property {number} awaiting_approval
 * @property {Record<string, number>} verdicts
 * @property {{path: string, message: string}[]} unreadable
 * @property {{id: number, name: string}[]} suspect
 */

/**
 * @typedef {object} Fuzzing
 * @property {?{at: string, kernels: number, seconds: number, kernels_per_second: number}} latest
 * @property {?string} last_cause_at
 * @property {{driver: string, name: string, kernels: number, seconds: number, repeats: number,
 *   failures: number, causes: number, last_cause_at: ?string}[]} sources
 */

/**
 * @typedef {object} Changes
 * @property {?string} since
 * @property {(Build & {previous: number, previous_version: string})[]} builds
 * @property {{id: number, driver: string, title: string, event: string, at: string}[]} bugs
 * @property {number} n_bugs
 * @property {{case: number, name: string, driver: string, previous: string, outcome: string,
 *   at: string}[]} outcomes
 * @property {number} n_outcomes
 */

/**
 * @typedef {{tracker: string, state: string, detail: string, count: number, bug: number,
 *   attempts: number, queued_at: string}} Stuck
 */

/**
 * @typedef {object} BugRow
 * @property {number} id
 * @property {string} driver
 * @property {string} outcome
 * @property {string} status
 * @property {string} title
 * @property {number} hits
 * @property {string} first_seen
 * @property {string} last_seen
 * @property {?string} fixed_in
 * @property {?number} duplicate_of
 * @property {boolean} needs_approval
 * @property {boolean} pending
 */

/**
 * @typedef {{bugs: BugRow[], total: number, all: number, drivers: {driver: string}[],
 *   statuses: {status: string, count: number}[]}} Search
 */

/**
 * @typedef {object} Mismatch
 * @property {string} kind
 * @property {number} launch
 * @property {?number} argument
 * @property {?string} type
 * @property {number} differing
 * @property {number} total
 * @property {?number} determined
 * @property {?string} expected
 * @property {?string} range
 * @property {?string} actual
 * @property {?{start: number, expected: string[], actual: string[], differs: boolean[]}} window
 */

/**
 * @typedef {{kernel: string, global: number[], local: ?number[], offset: ?number[],
 *   arguments: string[]}} Launch
 */

/**
 * @typedef {{tokens_before: number, tokens: number, queries: number, seconds: number,
 *   complete: boolean, notes: string[], curve: number[][]}} Reduction
 */

/**
 * @typedef {object} Culprit
 * @property {?string} stage
 * @property {?string} pass
 * @property {boolean} exposes
 * @property {?string} evidence
 * @property {?string} avoided_by
 * @property {?string} ir_diff
 * @property {string[]} dumps
 * @property {?string} instruction_set
 * @property {string[]} fails_on
 * @property {string[]} passes_on
 * @property {string[]} shared_with
 */

/**
 * @typedef {{first_bad: ?string, last_good: ?string, last_bad: ?string, first_fixed: ?string,
 *   releases: {name: string, result: string, detail: ?string, own: boolean}[]}} Versions
 */

/**
 * @typedef {{total: number, culprits: {driver: string, stage: ?string, pass: ?string,
 *   count: number, hits: number, bugs: {id: number, title: string, status: string}[]}[]}} Culprits
 */

/**
 * docs/report.schema.json describes it in full.
 * @typedef {object} Report
 * @property {number} id
 * @property {string} driver
 * @property {string} outcome
 * @property {?string} phase
 * @property {string} status
 * @property {string} title
 * @property {string} detail
 * @property {?string} note
 * @property {number} hits
 * @property {?number} duplicate_of
 * @property {number[]} possible_duplicates
 * @property {boolean} needs_approval
 * @property {string} first_seen
 * @property {string} last_seen
 * @property {{name: string, file: string, reduced: boolean, source: ?string, options: string,
 *   settings: string[], equivalence: ?string, launches: Launch[]}} case
 * @property {?Mismatch} mismatch
 * @property {{runs: number, failures: number}} reproduction
 * @property {string[]} backtrace
 * @property {{driver: string, version: ?string, outcome: string, detail: ?string}[]} others
 * @property {string[]} votes
 * @property {string[]} checks
 * @property {string} build_log
 * @property {string} log
 * @property {?Reduction} reduction
 * @property {Culprit} culprit
 * @property {Versions} versions
 * @property {string[]} hidden_by
 * @property {string[]} not_hidden_by
 * @property {?{edit: ?string, workaround: ?boolean, diff: ?string, source: ?string}} twin
 * @property {{tested: ?BuildDescription, fixed_in: ?BuildDescription}} builds
 * @property {?{os: ?string, kernel: ?string, cpu: ?string,
 *   package: ?{name: string, version: string}}} machine
 */

/**
 * @typedef {object} Context
 * @property {(Build & {result: ?string, present: boolean})[]} builds
 * @property {{case: number, name: string, file: ?string, origin: string}[]} cases
 * @property {boolean} pending
 * @property {Record<string, string>} stacks
 * @property {number} n_duplicates
 * @property {{id: number, title: string}[]} duplicates
 * @property {{host: string, hits: number}[]} hosts
 * @property {{event: string, at: string, version: ?string, detail: ?string}[]} events
 * @property {{tracker: string, event: string, state: string, detail: ?string,
 *   url: ?string}[]} messages
 */

/** @typedef {{build: number, outcome: string, verdict: ?string, detail: string, bug: ?number}} Cell */
/** @typedef {{case: number, name: string, outcomes: Cell[]}} GridRow */
/** @typedef {{builds: Build[], cases: GridRow[], more: boolean}} Grid */

/**
 * @typedef {{name: string, origin: string, seed: ?number, text: ?string, suspect: boolean,
 *   features: ?string, file: ?string, invalid_line: ?number,
 *   outcomes: (Build & Cell & {at: string, runs: number, failures: number})[]}} Case
 */

/**
 * @typedef {object} Comparison
 * @property {DescribedBuild[]} builds
 * @property {{broke: number, changed: number, fixed: number}} counts
 * @property {{case: number, name: string, change: string, from: string, to: string,
 *   detail: string, from_bug: ?number, to_bug: ?number}[]} cases
 * @property {{id: number, title: string, status: string, change: string}[]} bugs
 */

export {};
