// The drop-downs of the options whose lines are key=value pairs from the data.

import { enqueueUpdate } from './api.js';
import { listColumns } from './columns.js';
import { createElement, createLinkButton } from './dom.js';

const isSameName = (first, second) => first.toLowerCase() === second.toLowerCase();
const listNames = (items) => items.map(({ name }) => name);

/** For each option, `listRows(view)` returns the rows' data, and `createRow(row, choices)` renders one. */
export const PAIR_EDITORS = {
  component: { listRows: listComponentRows, createRow: createComponentRow, emptyText: 'These data have no copy task.' },
  'report-levels': { listRows: listFactorRows, createRow: createFactorRow, emptyText: 'No factor is selected.' },
};

/** Includes the titles that are set but not in the data, so that they can be reset. */
function listComponentRows(view) {
  const pairs = (view.formValues.component ?? '').split('\n').filter(Boolean)
    .map((line) => line.match(/^(.*)=(.*)$/)?.slice(1).map((part) => part.trim()) ?? [line, '']);
  const titles = view.preview?.tasks.flatMap((task) => task.componentTitles) ?? [];
  const unknownTitles = pairs.map(([title]) => title).filter((title) => !titles.some((other) => isSameName(other, title)));
  return [...titles, ...unknownTitles].map((title) => ({ title, role: pairs.find(([other]) => isSameName(other, title))?.[1] ?? '' }));
}

function createComponentRow({ title, role }, roles) {
  const change = (event) => {
    const selects = [...event.target.closest('[data-pairs]').querySelectorAll('select')].filter(({ value }) => value);
    enqueueUpdate('set', { name: 'component' }, selects.map(({ dataset, value }) => `${dataset.title}=${value}`).join('\n'), 'component');
  };
  return createElement('label', {}, title, ' ', createElement('select', { 'data-title': title, 'data-key': `component-${title}`, change },
    [...new Set(['', ...roles, role])].map((value) => createElement('option', { value, selected: value === role && '' }, value || 'default'))));
}

function listFactorRows(view) {
  const factors = [
    ...(view.preview?.tasks ?? []).map((task) => ({ name: task.copyTask ? 'component' : 'location', levels: task.locations })),
    ...listColumns(view.preview).filter(({ name }) => view.columnSelections[name].use === 'by'),
  ].filter(({ levels }) => levels.length > 1);
  const orders = Object.entries(view.reportLevels);
  const unknownFactors = orders.filter(([name]) => !factors.some((factor) => isSameName(factor.name, name))).map(([name]) => ({ name, levels: [] }));
  return [...factors, ...unknownFactors].map(({ name, levels }) =>
    ({ name, levels: listNames(levels), order: orders.find(([other]) => isSameName(other, name))?.[1] ?? [] }));
}

function createFactorRow({ name, levels, order }) {
  const setOrder = (items) => enqueueUpdate('items', { name: 'report-levels', key: name }, JSON.stringify(items));
  const remainingLevels = levels.filter((level) => !order.some((other) => isSameName(other, level)));
  return createElement('p', {}, createElement('b', {}, name), ' ', order.join(' → '), ' ',
    remainingLevels.length > 0 && createElement('select', {
      'aria-label': `Next level of ${name} in the report`, 'data-key': `report-levels-${name}`,
      change: (event) => setOrder([...order, event.target.value]),
    }, ['', ...remainingLevels].map((value) => createElement('option', { value }, value || (order.length > 0 ? 'Next level' : 'First level')))),
    ' ', order.length > 0 && createLinkButton('Reset', () => setOrder([]), `Reset the order of ${name} in the report`));
}
