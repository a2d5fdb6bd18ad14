// The list in step 3, which offers each column as a factor, a covariate or an outcome.

import { enqueueUpdate } from './api.js';
import { createElement, createLinkButton, formatCount } from './dom.js';

const USE_TITLES = { '': 'Not used', by: 'Factor', covariate: 'Covariate', outcome: 'Outcome' };
const MAX_SHOWN_LEVELS = 12;

/** Returns the distinct columns of all tasks. */
export function listColumns(preview) {
  const columns = preview?.tasks.flatMap((task) => task.columns) ?? [];
  return columns.filter((column, index) => columns.findIndex((other) => other.name === column.name) === index);
}

export function createColumnList(view) {
  const columns = listColumns(view.preview);
  const createRow = (column) => createColumnRow(column, view.columnSelections[column.name]);
  const ownColumns = columns.filter((column) => !column.derived);
  const derivedColumns = columns.filter((column) => column.derived);
  const knownNames = columns.map((column) => column.name.toLowerCase());
  const otherRows = ['by', 'outcome'].flatMap((use) => (view.listItems[use] ?? []).filter((name) => !knownNames.includes(name.toLowerCase()))
    .map((name) => createColumnRow({ name, levels: [], unknown: true }, { use, levelOrder: [] })));
  return [
    createElement('p', {}, ownColumns.length > 0
      ? 'The levels of a factor are compared, a covariate gets a slope, and an outcome is correlated with the writers’ parameters. Locations in the text are always modelled separately; the levels of an unused column are pooled.'
      : `These data name no conditions, so all writers are analysed together. To compare conditions, ${view.layout.grid ? 'add a column to the grid in step 2' : 'add a design file in step 1'}.`),
    ownColumns.map(createRow),
    otherRows,
    derivedColumns.length > 0 && createElement('details', { 'data-key': 'derived', open: derivedColumns.some(({ name }) => view.columnSelections[name].use) && '' },
      createElement('summary', {}, 'Covariates of each interval'), derivedColumns.map(createRow)),
  ];
}

function createColumnRow(column, { use, levelOrder }) {
  const isAvailableByUse = { '': true, by: column.levels.length > 1, covariate: column.numeric, outcome: column.numeric && !column.derived };
  const getRank = (level) => [...levelOrder, level.name].findIndex((name) => name.toLowerCase() === level.name.toLowerCase());
  const levels = column.levels.toSorted((a, b) => getRank(a) - getRank(b));
  const factorType = !levels[0]?.participantCount ? '' : column.withinParticipants ? ', within writers' : ', between writers';
  return createElement('div', { class: use ? 'column selected' : 'column' },
    createElement('div', {},
      createElement('b', {}, column.name), factorType,
      createElement('div', { class: 'muted' },
        column.unknown ? 'Not among the columns that were recognised' : createLevelList(column, levels, use === 'by'),
        column.missingRowCount > 0 && createElement('div', {}, `No value for ${formatCount(column.missingRowCount, 'interval')}.`))),
    createElement('select', {
      'aria-label': `Use of ${column.name}`, 'data-key': `use-${column.name}`,
      change: (event) => enqueueUpdate('use', { key: column.name, name: event.target.value }),
    }, Object.entries(USE_TITLES).map(([value, title]) =>
      createElement('option', { value, selected: value === use && '', disabled: !isAvailableByUse[value] && value !== use && '' }, title))));
}

function createLevelList(column, levels, isFactor) {
  const formatLevel = ({ name, participantCount, rowCount }) =>
    `${name} (${participantCount ? formatCount(participantCount, 'writer') : formatCount(rowCount, 'interval')})`;
  if (!isFactor) {
    if (levels.length === 0) return column.derived ? '' : column.numeric ? 'Numbers' : 'Too many values for a factor';
    return levels.slice(0, MAX_SHOWN_LEVELS).map(formatLevel).join(', ') + (levels.length > MAX_SHOWN_LEVELS ? ', …' : '');
  }
  const names = levels.map((level) => level.name);
  const moveUp = (index) => enqueueUpdate('items', { name: 'levels', key: column.name },
    JSON.stringify(names.with(index - 1, names[index]).with(index, names[index - 1])));
  return createElement('ol', {}, levels.map((level, index) => createElement('li', {}, formatLevel(level), ' ',
    index > 0 && createLinkButton('Move up', () => moveUp(index), `Move ${level.name} of ${column.name} up`))));
}
