// The drop-downs that assign the columns of tables to their roles. They edit the option --column.

import { enqueueUpdate } from './api.js';
import { createElement } from './dom.js';

const ROLE_TITLES = {
  participant: 'Writer',
  iki: 'Interval (ms)',
  location: 'Location in the text',
  edit: 'Edit or not',
  component: 'Copy-task component',
  key: 'Key',
  time: 'Time of the press (ms)',
  seconds: 'Time of the press (s)',
  release: 'Time of the release',
  trial: 'Trial',
  position: 'Caret position',
  file: 'Log file',
};
const OPTIONAL_INTERVAL_ROLES = ['participant', 'location', 'edit', 'component'];
const INTERVAL_ROLES = ['participant', 'iki', 'location', 'edit', 'component'];
const KEY_ROLES = ['key', 'time', 'seconds', 'release', 'trial', 'position'];
const NO_COLUMN = 'none';

const toNameKey = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function parseAssignments(view) {
  const pairs = (view.formValues.column ?? '').split('\n').map((line) => line.match(/^([^=]*)=(.*)$/)).filter(Boolean);
  return new Map(pairs.map(([, role, name]) => [toNameKey(role), name.trim()]));
}

/**
 * Returns the roles without a column that an unused column of the table may have. Leaving them empty would pool
 * the writers or the locations, or keep the edits, so the user must select a column or None.
 */
export function listUndecidedRoles(view) {
  const { preview, layout: { tables, grid } } = view;
  if (!preview || grid || tables.columns.length === 0) return [];
  const assignments = parseAssignments(view);
  const usedKeys = [...assignments.values(), ...Object.values(tables.detectedColumnByRole)].map(toNameKey);
  const isMissingByRole = {
    participant: preview.tasks.some((task) => task.participantCount === 0),
    location: preview.tasks.some((task) => task.locations.length === 0),
    // A table with standard names often has no edits, so this is asked only where the names are unusual.
    edit: [...assignments.values()].some((name) => name !== NO_COLUMN) && !tables.detectedColumnByRole.edit && preview.tasks.some((task) => !task.copyTask),
  };
  if (!isMissingByRole.participant && tables.columns.every(({ name }) => usedKeys.includes(toNameKey(name)))) return [];
  return tables.columns.length < 2 ? [] : Object.keys(isMissingByRole).filter((role) => isMissingByRole[role] && !assignments.has(role));
}

export const formatRoleTitles = (roles) => roles.map((role) => ROLE_TITLES[role]).join(', ');

export function createRoleFields(view) {
  const { tables, design, hasKeyTables, grid } = view.layout;
  const assignments = parseAssignments(view);
  const undecidedRoles = listUndecidedRoles(view);
  const createFields = (roles, layout) => createElement('div', { class: 'roles' },
    roles.map((role) => createRoleField(role, layout, assignments.get(role), undecidedRoles.includes(role), layout === tables && !hasKeyTables)));
  const hasTables = tables.columns.length > 0;
  const designRoles = hasTables ? ['file'] : ['participant', 'file'];
  const isDesignInDoubt = designRoles.some((role) => assignments.has(role)) || (!grid && !hasTables && Boolean(view.previewError));
  // Beside logs, a table that cannot be read is more often a design than data.
  const isTableUnused = Boolean(grid) && !hasKeyTables && !tables.detectedColumnByRole.iki && assignments.size === 0;
  const mayBeKeyTable = KEY_ROLES.some((role) => assignments.has(role)) || /--column (key|time|seconds)=/.test(view.previewError?.message ?? '');
  const tableFields = hasKeyTables ? createFields(['participant', ...KEY_ROLES], tables) : [
    createFields(INTERVAL_ROLES, tables),
    undecidedRoles.length > 0 && createElement('p', { class: 'box warning', id: 'undecided-roles' },
      `No column was recognised for: ${formatRoleTitles(undecidedRoles)}. Select each one, or None if the table has no such column.`),
    createDetails('key-roles', 'The table has one row for each key press', mayBeKeyTable, createFields(KEY_ROLES, tables)),
  ];
  return [
    hasTables && (isTableUnused
      ? createDetails('table-roles', 'Read the table as data', false, tableFields)
      : [createElement('h3', {}, 'Columns of the table'), tableFields]),
    design.columns.length > 0 && createDetails('design-roles', 'Columns of the design', isDesignInDoubt, createFields(designRoles, design)),
  ];
}

const createDetails = (key, title, isOpen, content) =>
  createElement('details', { 'data-key': key, open: isOpen && '' }, createElement('summary', {}, title), content);

function createRoleField(role, layout, assignedName, isUndecided, isIntervalTable) {
  const detectedName = !isUndecided && layout.detectedColumnByRole[role];
  const defaultText = isUndecided ? 'Select …' : detectedName ? `${detectedName} (recognised)`
    : INTERVAL_ROLES.includes(role) ? 'Not recognised' : 'By its standard name, if any';
  const choices = [
    ['', defaultText],
    ...layout.columns.map(({ name, firstValue }) => [name, firstValue ? `${name} (${firstValue.slice(0, 20)}, …)` : name]),
    ...(isIntervalTable && OPTIONAL_INTERVAL_ROLES.includes(role) ? [[NO_COLUMN, 'None']] : []),
  ];
  let selected = choices.find(([value]) => toNameKey(value) === toNameKey(assignedName ?? ''));
  if (!selected) choices.push((selected = [assignedName, `${assignedName} (not in this table)`]));
  return createElement('label', { class: 'field' }, createElement('b', {}, ROLE_TITLES[role]),
    createElement('select', {
      'data-key': `role-${role}`, 'aria-invalid': isUndecided && 'true',
      change: (event) => enqueueUpdate('role', { key: role, name: event.target.value }),
    }, choices.map((choice) => createElement('option', { value: choice[0], selected: choice === selected && '' }, choice[1]))));
}
