// The JSON that the server sends. Go sends an empty list as null.

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {string} type
 * @property {string} workflow
 * @property {string} title
 * @property {string} phase
 * @property {"work" | "running" | "input" | "gate" | "blocked" | "done"} state
 * @property {string} step
 * @property {string} [task]
 * @property {string} [epic]
 * @property {string} [story]
 * @property {string} [digest]
 * @property {number} closed
 * @property {number} total
 * @property {number} [failures]
 * @property {string} [standing]
 * @property {string} [blocker]
 * @property {{id?: string, reason?: string, command?: string}} [commit]
 * @property {string} awaits
 * @property {string} command
 * @property {boolean} yours
 * @property {boolean} queued
 * @property {string} [since]
 * @property {string} [moved]
 */

/** @typedef {{read_only: boolean, signed: boolean}} Rights */
/** @typedef {Rights & {project: string, phases: Record<string, string[]>, open: Card[]?, ended: Card[]?}} Board */
/** @typedef {{run: string, dir?: string, timeout?: string}} Check */

/**
 * @typedef {object} Child
 * @property {string} key
 * @property {string} id
 * @property {string} [title]
 * @property {string} [body]
 * @property {string[]} [covers]
 * @property {string[]} [after]
 * @property {Check} [check]
 * @property {string} [manual]
 * @property {string} [unproven]
 * @property {string} [drop]
 * @property {string} standing
 * @property {boolean} open
 * @property {number} rounds
 */

/** @typedef {{heading: string, differences: {section: string, kind: string, lines: string}[]?}} Delta */
/** @typedef {{delta?: Delta, cautions: string[]?, commands: {label: string, run: string}[], scope: string, terminal: string}} Gate */
/** @typedef {{requirement: string, key: string, title: string, check: string, manual: string, result: string, proven: boolean}} TraceRow */
/** @typedef {{at: string, by: string, event: string, from?: string, to: string, why?: string, task?: string}} Transition */
/** @typedef {{phase: string, steps: string[], seconds: number}} Stage */

/**
 * @typedef {object} Plan
 * @property {Stage[]} stages
 * @property {string} description
 * @property {string} acceptance
 * @property {string} design
 * @property {Child[]} children
 * @property {string[]?} critical
 * @property {TraceRow[]?} trace
 * @property {(Check & {result: string})[]} checks
 * @property {{check: string, reason: string}[]} [skips]
 * @property {{path: string, line: number, before: string, after: string}[]} [unnoticed]
 * @property {{by: string, at: string, channel: string}} [approval]
 * @property {Gate} [gate]
 * @property {{text: string, answer?: string}[]?} questions
 * @property {string[]?} feedback
 * @property {string[]} findings
 * @property {{id: string, text: string}[]?} evidence
 * @property {Transition[]} history
 */

/** @typedef {Card & Plan & Rights} Item */
/** @typedef {{path: string, added: number, removed: number, patch: string, created: boolean, deleted: boolean, test: boolean}} FileDiff */
/** @typedef {{files: FileDiff[]?, concerns: string[]?, alarms?: string[], left_out?: string[]}} Diff */

/**
 * @typedef {object} Engram
 * @property {string} id
 * @property {"project" | "global"} scope
 * @property {"active" | "proposed" | "archived"} state
 * @property {string} kind
 * @property {string} source
 * @property {string} [model]
 * @property {boolean} pinned
 * @property {string} trigger
 * @property {string} domain
 * @property {string[]?} tags
 * @property {string} text
 * @property {string} [details]
 * @property {string[]?} evidence
 * @property {number} evidence_count
 * @property {number} success_count
 * @property {number} failure_count
 * @property {number} confidence
 * @property {string} created
 * @property {string} last_used
 */

/** @typedef {{day: string, confidence: number}} Point */
/** @typedef {{id: string, name: string}} Project */
/** @typedef {{name: string, url: string, protocol: string, writable: boolean, default: boolean, has_token: boolean}} Registry */
/** @typedef {Record<Engram["state"], number> & Record<"by_kind" | "by_domain", Record<string, number>>} Totals */

/**
 * @typedef {object} Memory
 * @property {Project} project
 * @property {Project[]} projects
 * @property {Engram[]?} engrams
 * @property {number} more
 * @property {Totals} totals
 * @property {Registry[]} registries
 * @property {boolean} read_only
 */

/**
 * One page of the dashboard.
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {"work" | "memory"} topic the changes that it follows
 * @property {() => Promise<void>} refresh
 */

export {};
