// The editable grid of logs, writers and conditions, and the logs and design rows that do not match.

import { actionErrors, askConfirmation, enqueueUpdate } from './api.js';
import { bindTextControl, createElement, createLinkButton, createList, formatCount, getElement, renderIfChanged, updateTextControl } from './dom.js';
import { createRemoveFileButton } from './settings.js';

const PAGE_SIZE = 200;
const MAX_UNMATCHED_LOGS = 50;
/** The column of the writers. The name of a design column is never empty. */
const WRITER = '';

let grid;
let pageIndex = 0;

const getCellValue = (log, column) => (column === WRITER ? log.row?.participant || log.defaultParticipant : log.row?.values[column] ?? '');
const getColumnTitle = (column) => column || 'Writer';
const createCellEdit = (log, column, value) => ({ type: column === WRITER ? 'SET_PARTICIPANT' : 'SET_VALUE', session: log.session, column, value });

/** `edits` is one edit, or an array of them that the server applies atomically. */
function submitEdits(edits) {
  const completeEdits = [edits].flat().map((edit) => ({ session: '', column: '', value: '', row: null, ...edit }));
  enqueueUpdate('grid', {}, JSON.stringify(completeEdits), 'grid');
}

export function initialiseGrid() {
  const input = getElement('new-column');
  const addColumn = () => {
    submitEdits({ type: 'ADD_COLUMN', column: input.value });
    input.value = '';
  };
  getElement('add-column').addEventListener('click', addColumn);
  input.addEventListener('keydown', (event) => event.key === 'Enter' && addColumn());
}

/** `updatesValues` is false while actions are pending, since the server's values are then stale. */
export function renderGrid(view, updatesValues) {
  grid = view.layout.grid;
  for (const area of [getElement('grid-area'), getElement('unmatched')]) {
    area.hidden = !grid;
    area.disabled = view.previewFreshness === 'OUTDATED';
  }
  if (!grid) return;
  getElement('grid-error').textContent = actionErrors.get('grid') ?? '';
  getElement('download-design').hidden = !view.uploads.some((upload) => upload.edited);
  pageIndex = Math.min(pageIndex, Math.floor((grid.logs.length - 1) / PAGE_SIZE));
  const pageLogs = grid.logs.slice(pageIndex * PAGE_SIZE, (pageIndex + 1) * PAGE_SIZE);
  const columns = [WRITER, ...grid.columns];
  // Values are updated in place, so that the focus and the selection survive an edit of another cell.
  renderIfChanged(getElement('grid'), [columns, grid.logs.length, pageLogs.map(({ session, fileName }) => [session, fileName])], () => createTable(pageLogs, columns));
  renderIfChanged(getElement('grid-pages'), [grid.logs.length, pageIndex], () => grid.logs.length > PAGE_SIZE && createPageSelect(view));
  renderIfChanged(getElement('grid-suggestions'), columns.map(listDistinctValues), () => columns.map((column, index) =>
    createElement('datalist', { id: `grid-values-${index}` }, listDistinctValues(column).slice(0, PAGE_SIZE).map((value) => createElement('option', { value })))));
  const unmatchedLogs = grid.logs.filter((log) => !log.row);
  renderIfChanged(getElement('unmatched'), [unmatchedLogs, grid.unmatchedRows], () => createUnmatchedBox(unmatchedLogs));
  const blankCounts = grid.columns.map((column) => [column, grid.logs.filter((log) => log.row && !getCellValue(log, column)).length]).filter(([, count]) => count > 0);
  renderIfChanged(getElement('blank-cells'), blankCounts, () => blankCounts.length > 0 && createElement('p', { class: 'box warning' },
    `Blank cells: ${blankCounts.map(([column, count]) => `${count} in ${column}`).join(', ')}. A log is excluded where a column that the model uses is blank.`));
  if (!updatesValues) return;
  const logsBySession = new Map(pageLogs.map((log) => [log.session, log]));
  for (const input of getElement('grid').querySelectorAll('input')) {
    const log = logsBySession.get(input.dataset.session);
    if (log) updateTextControl(input, getCellValue(log, input.dataset.column));
  }
}

const listDistinctValues = (column) => [...new Set(grid.logs.map((log) => getCellValue(log, column)))].filter(Boolean);

function createPageSelect(view) {
  const change = (event) => {
    pageIndex = event.target.selectedIndex;
    renderGrid(view, true);
  };
  return createElement('select', { 'aria-label': 'Logs shown', 'data-key': 'page', change },
    Array.from({ length: Math.ceil(grid.logs.length / PAGE_SIZE) }, (_, index) => createElement('option', { selected: index === pageIndex && '' },
      `Logs ${index * PAGE_SIZE + 1} to ${Math.min(grid.logs.length, (index + 1) * PAGE_SIZE)}`)));
}

function createTable(logs, columns) {
  const namePartLists = listNameParts();
  return createElement('table', {},
    createElement('tr', {}, createElement('th', {}, 'Log'), columns.map((column) => createHeaderCell(column, namePartLists))),
    logs.map((log) => createElement('tr', {},
      createElement('th', { scope: 'row', title: `${log.fileName} (${log.format})` }, log.session),
      columns.map((column, columnIndex) => createElement('td', {}, createCell(log, column, columnIndex))))));
}

/** Returns, for the directory and for each part of the file name, its value in every log. Constant parts are omitted. */
function listNameParts() {
  const partsByLog = grid.logs.map(({ fileName }) => {
    const segments = fileName.split('/');
    return [segments.at(-2) ?? '', ...segments.at(-1).replace(/\.[^.]*$/, '').split(/[-_.\s]+/)];
  });
  return partsByLog[0]
    .map((_, partIndex) => partsByLog.map((parts) => parts[partIndex] ?? ''))
    .filter((values) => values.every(Boolean) && new Set(values).size > 1);
}

/** Resolves to whether `action` may discard the values that the design has in `column`. */
async function confirmLossOfValues(action, column) {
  const valueCount = grid.logs.filter(({ row }) => (column === WRITER ? row?.participant : row?.values[column])).length;
  return valueCount === 0 || askConfirmation('VALUES', `${action} the column ${getColumnTitle(column)} discards its ${formatCount(valueCount, 'value')}.`);
}

function createHeaderCell(column, namePartLists) {
  const removeColumn = async () => (await confirmLossOfValues('Removing', column)) && submitEdits({ type: 'REMOVE_COLUMN', column });
  const change = async ({ target }) => {
    const values = listNameParts()[target.value];
    target.value = '';
    const edits = values && grid.logs.map((log, index) => createCellEdit(log, column, values[index]));
    if (edits && (await confirmLossOfValues('Filling', column))) submitEdits(edits);
  };
  const formatSample = (values) => [...new Set(values)].slice(0, 3).join(', ') + (new Set(values).size > 3 ? ', …' : '');
  return createElement('th', {},
    createElement('span', { class: 'buttons' }, getColumnTitle(column),
      column !== WRITER && createLinkButton('Remove', removeColumn, `Remove the column ${column}`)),
    namePartLists.length > 0 && createElement('select', { 'aria-label': `Fill ${getColumnTitle(column)} from the file names`, 'data-key': `fill-${column}`, change },
      createElement('option', { value: '' }, 'Fill from names'),
      namePartLists.map((values, index) => createElement('option', { value: index }, formatSample(values)))));
}

function createCell(log, column, columnIndex) {
  const input = createElement('input', {
    type: 'text', placeholder: 'blank', spellcheck: 'false', autocomplete: 'off', list: `grid-values-${columnIndex}`, value: getCellValue(log, column),
    'aria-label': `${getColumnTitle(column)} of ${log.session}`, 'data-session': log.session, 'data-column': column, 'data-key': `${log.session}/${column}`,
    paste: (event) => pasteCells(event, log.session, columnIndex),
  });
  bindTextControl(input, (value) => submitEdits(createCellEdit(log, column, value)));
  input.addEventListener('keydown', (event) => {
    const nextInput = event.key === 'Enter' && !event.isComposing && input.closest('tr').nextElementSibling?.querySelectorAll('input')[columnIndex];
    if (!nextInput) return;
    nextInput.focus();
    nextInput.select();
  });
  return input;
}

/** Pastes a range of spreadsheet cells, starting at the cell of `session` and `firstColumnIndex`. */
function pasteCells(event, session, firstColumnIndex) {
  const rows = event.clipboardData.getData('text/plain').replace(/\r?\n$/, '').split(/\r?\n/).map((line) => line.split('\t'));
  if (rows.length === 1 && rows[0].length === 1) return;
  event.preventDefault();
  const logs = grid.logs.slice(grid.logs.findIndex((log) => log.session === session));
  const columns = [WRITER, ...grid.columns].slice(firstColumnIndex);
  if (rows.length > logs.length || rows.some((row) => row.length > columns.length)) {
    const message = `The pasted cells do not fit: from this cell on, the grid has ${formatCount(logs.length, 'row')} and ${formatCount(columns.length, 'column')}.`;
    actionErrors.set('grid', (getElement('grid-error').textContent = message));
  } else {
    submitEdits(rows.flatMap((row, rowIndex) => row.map((value, index) => createCellEdit(logs[rowIndex], columns[index], value))));
  }
}

const formatRow = (row) => [row.file, row.participant, ...grid.columns.map((column) => row.values[column])].filter(Boolean).join(' · ');

function createUnmatchedBox(logs) {
  const rows = grid.unmatchedRows;
  if (logs.length + rows.length === 0) return false;
  const createRowSelect = (log) => createElement('select', {
    'aria-label': `Design row of ${log.session}`, 'data-key': `row-${log.session}`,
    change: ({ target: { value } }) => value && submitEdits(value === 'new'
      ? createCellEdit(log, WRITER, log.defaultParticipant) : { type: 'ASSIGN_ROW', session: log.session, row: rows[value] }),
  },
  createElement('option', { value: '' }, 'Select its row …'),
  rows.map((row, index) => createElement('option', { value: index }, formatRow(row))),
  createElement('option', { value: 'new' }, 'A new row'));
  return createElement('div', { class: `box side-by-side ${logs.length > 0 ? 'error' : 'warning'}` },
    logs.length > 0 && createElement('div', { id: 'unmatched-logs' },
      createElement('h3', {}, `${formatCount(logs.length, 'log')} without a unique design row`),
      createList(logs, (log) => [createElement('span', { class: 'name' }, log.fileKey), createRowSelect(log), createRemoveFileButton(log.fileName)], MAX_UNMATCHED_LOGS)),
    rows.length > 0 && createElement('div', { id: 'unmatched-rows' },
      createElement('h3', {}, `${formatCount(rows.length, 'design row')} without a log`),
      createList(rows, (row) => [
        createElement('span', { class: 'name' }, formatRow(row)),
        createLinkButton('Remove', () => submitEdits({ type: 'REMOVE_ROW', row }), `Remove the row ${formatRow(row)}`),
      ])));
}
