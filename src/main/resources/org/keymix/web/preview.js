// Renders step 2: what was read, the problems and questions that the files raise, and the controls that correct them.

import { enqueueUpdate } from './api.js';
import { createElement, createLinkButton, createList, createMessage, createTruncatedRows, formatCount, formatNumber, getElement, pluraliseNoun, renderIfChanged } from './dom.js';
import { renderGrid } from './grid.js';
import { createRoleFields } from './roles.js';
import { collectFieldErrors, createRemoveFileButton, findDataUpload, getTitle, listReferencedOptions } from './settings.js';

const LOCATION_ORDER = ['within word', 'after word', 'before word', 'before sentence', 'before paragraph', 'other'];
/** The notes whose content has its own list in this step. */
const REDUNDANT_NOTE = /^Files ignored \(not logs\)|^These rows of .* have no log:/;

/** The fields that have been relevant to this study. They stay visible, so that a correction can be changed again. */
const revealedOptions = new Set();

export function resetPreview() {
  revealedOptions.clear();
  getElement('show-reading').checked = false;
}

export function createErrorBox(heading, message, ...extraChildren) {
  return createElement('div', { class: 'box error' },
    createElement('h3', {}, heading), message && createElement('p', { class: 'message' }, createMessage(message)), extraChildren);
}

export function createNotesBox(notes, ...extraChildren) {
  return notes.length > 0 && createElement('div', { class: 'box' }, notes.map((note) => createElement('p', {}, createMessage(note))), extraChildren);
}

export function renderPreview(view, updatesValues) {
  const { preview, previewError, layout } = view;
  const notes = [...(preview?.notes ?? []).filter((note) => !REDUNDANT_NOTE.test(note)), ...describeEncodedTables(view)];
  const hasUnmatchedLogs = layout.grid?.logs.some((log) => !log.row);
  renderIfChanged(getElement('preview-counts'), preview, () => preview?.tasks.map((task) => createTaskCounts(task, preview)));
  renderIfChanged(getElement('preview-error'), [previewError, layout.unreadableFiles, hasUnmatchedLogs, view.formValues['skip-unreadable']], () => [
    previewError && createPreviewErrorBox(previewError, layout, hasUnmatchedLogs),
    layout.unreadableFiles.length > 0 && createUnreadableFilesBox(layout.unreadableFiles, Boolean(view.formValues['skip-unreadable'])),
  ]);
  renderIfChanged(getElement('preview-notes'), notes, () => createNotesBox(notes));
  renderReadingFields(view, notes);
  if (updatesValues) renderIfChanged(getElement('roles'), [layout.tables, layout.design, view.formValues.column, preview, previewError], () => createRoleFields(view));
  renderGrid(view, updatesValues);
  renderIfChanged(getElement('preview'), preview, () => preview?.tasks.map((task) => task.locations.length > 0 && [
    createElement('h3', {}, task.copyTask ? 'Components of the copy task' : 'Locations in the text'), createLocationTable(task)]));
  const ignoredNames = [...view.uploads.filter((upload) => upload.ignored).map(({ label }) => label.name), ...layout.ignoredFiles];
  renderIfChanged(getElement('ignored-files'), ignoredNames, () => ignoredNames.length > 0 && [
    createElement('h3', {}, `Ignored as neither log nor table: ${formatCount(ignoredNames.length, 'file')}`),
    createList(ignoredNames, (name) => createElement('span', { class: 'name' }, name)),
  ]);
}

function describeEncodedTables({ layout, formValues }) {
  const names = [...(layout.hasKeyTables ? [] : layout.tables.nonUnicodeFiles), ...layout.design.nonUnicodeFiles];
  return names.length === 0 ? [] : [
    `These tables are not Unicode, and were read as ${formValues.encoding ?? 'windows-1252'}: ${names.join(', ')}. If their accented letters look wrong, change --encoding.`];
}

/** Shows the fields that are set, have an error, or are named by a message. The drop-downs replace that of --column. */
function renderReadingFields(view, notes) {
  const { unreadableFiles } = view.layout;
  const messages = [view.previewError?.message ?? '', ...unreadableFiles.map(({ message }) => message), ...notes];
  const relevantNames = [
    ...listReferencedOptions(messages), ...Object.keys(view.formValues), ...Object.keys(collectFieldErrors(view)), ...view.uploads.map(({ label }) => label.role),
  ];
  for (const name of relevantNames) if (name !== 'column' || name in view.validationErrors) revealedOptions.add(name);
  if (unreadableFiles.length > 0) revealedOptions.add('skip-unreadable');
  for (const field of getElement('reading-fields').children) field.hidden = !getElement('show-reading').checked && !revealedOptions.has(field.dataset.field);
}

function createPreviewErrorBox({ message, fileName, option }, { unreadableFiles }, hasUnmatchedLogs) {
  if (unreadableFiles.some((file) => message.includes(file.message))) return false;
  if (option && option !== 'column') return createErrorBox('The data cannot be read', `Correct the setting ${getTitle(option)} (--${option}).`);
  if (hasUnmatchedLogs) {
    return createErrorBox('The design does not match all logs', 'Select the row of each log below, or drop a corrected design on the page.',
      createElement('details', {}, createElement('summary', {}, 'Details'), createElement('p', { class: 'message' }, createMessage(message))));
  }
  // The drop-downs replace the remedy for the command line.
  return createErrorBox('The data cannot be read', message.replace(/(Specify|Select|Rename)[^.]* with --column \w+=NAME\./, 'Select the columns below.'),
    createElement('p', { class: 'buttons' }, createFileButtons(fileName)));
}

/** Creates the buttons for the data upload named `fileName`, if there is one. */
function createFileButtons(fileName) {
  return findDataUpload(fileName) && [
    /\.(csv|tsv|txt|xlsx)$/i.test(fileName) && createLinkButton('Use as the design', () => enqueueUpdate('design', { id: findDataUpload(fileName)?.id })),
    createRemoveFileButton(fileName),
  ];
}

function createUnreadableFilesBox(errors, isSkipped) {
  return createElement('div', { class: `box ${isSkipped ? 'warning' : 'error'}`, id: 'unreadable-files' },
    createElement('h3', {}, `${formatCount(errors.length, 'file')} cannot be read${isSkipped ? ', and will be skipped' : ''}`),
    createList(errors, ({ fileName, message }) => [createElement('span', { class: 'name' }, createMessage(message)), createFileButtons(fileName)]),
    createElement('p', { class: 'muted' }, 'To replace a file, drop its corrected version on the page.'));
}

function createTaskCounts(task, { tasks, logs }) {
  return [
    (tasks.length > 1 || task.copyTask) && createElement('h3', {}, task.copyTask ? 'Copy task' : 'Compositions'),
    createElement('p', { class: 'counts' },
      task.participantCount > 0 && createCount(task.participantCount, 'writer'),
      tasks.length === 1 && logs.length > 0 && createCount(logs.length, 'log'),
      createCount(task.rowCount, 'interval')),
  ];
}

const createCount = (count, noun) => createElement('span', {}, createElement('b', {}, formatNumber(count)), ' ', pluraliseNoun(count, noun));
const createOverflowRow = (text) => createElement('tr', {}, createElement('td', {}, text));

function createLocationTable(task) {
  const locations = task.locations.toSorted((a, b) => LOCATION_ORDER.indexOf(a.name) - LOCATION_ORDER.indexOf(b.name));
  const hasExamples = locations.some((location) => location.examples.length > 0);
  const createRow = (location) => createElement('tr', {},
    createElement('td', {}, location.name),
    createElement('td', { class: 'number' }, formatNumber(location.rowCount)),
    createElement('td', {}, createElement('div', { class: 'examples' }, location.examples.map(createExample))));
  return [
    createElement('table', { class: hasExamples ? 'locations with-examples' : 'locations' },
      createElement('tr', {},
        createElement('th', {}, task.copyTask ? 'Component' : 'Location'),
        createElement('th', { class: 'number' }, 'Intervals'),
        createElement('th', {}, hasExamples && 'Examples')),
      createTruncatedRows(locations, createRow, createOverflowRow)),
    createElement('p', { class: 'muted' },
      'These are all intervals; the report says which were modelled.', hasExamples && ' In the examples, · is a space and ¶ a new line.'),
  ];
}

function createExample({ context, ikiMs }) {
  // The transition marker is the last ^ before the final character, which may itself be a ^.
  const markerIndex = context.lastIndexOf('^', context.length - 2);
  if (markerIndex < 0) return createElement('code', {}, context);
  const showSpaces = (text) => text.replaceAll('_', '·');
  return createElement('code', {},
    showSpaces(context.slice(0, markerIndex)),
    createElement('mark', {}, `${formatNumber(Math.round(ikiMs))} ms`),
    showSpaces(context.slice(markerIndex + 1)));
}
