// The form for the options of keymix analyse. It is generated from the server's descriptions, so a new option needs no change here.

import { actionErrors, enqueueUpdate } from './api.js';
import { listColumns } from './columns.js';
import { bindTextControl, createElement, createLinkButton, createList, createMessage, formatCount, renderIfChanged, updateTextControl } from './dom.js';
import { PAIR_EDITORS } from './pairs.js';
import { takeSelectedFiles } from './upload.js';

const OPTION_TITLES = {
  design: 'Design file',
  column: 'Roles of columns',
  frequencies: 'Word frequencies',
  encoding: 'Encoding of files that are not Unicode',
  'participant-pattern': 'Participant in the file’s name',
  window: 'Title of the writing window',
  'interval-end': 'End of an interval before a capital',
  'skip-unreadable': 'Skip unreadable files',
  component: 'Components of the copy task',
  bigrams: 'Bigram classes',
  texts: 'Final texts',
  'closed-class': 'Closed-class words',
  'complete-only': 'Only writers with data in every condition',
  'min-sentences': 'Minimum number of sentences',
  'min-iki': 'Minimum interval (ms)',
  'max-iki': 'Maximum interval (ms)',
  'sample-participants': 'Sample of writers',
  sample: 'Sample of intervals',
  by: 'Factors',
  outcome: 'Outcomes',
  covariate: 'Covariates',
  levels: 'Order of levels',
  contrast: 'Custom contrasts',
  loo: 'PSIS-LOO',
  'writer-draws': 'Draws of each writer',
  'report-levels': 'Order of levels in the report',
  simulated: 'Simulated data',
  'bf-unit': 'Bayes factors with N(0, 1) priors',
};
const STAGE_TITLES = {
  MEASURES: 'Copy task and texts',
  MODEL: 'Models and contrasts',
  SAMPLING: 'Sampling',
  REPORT: 'Report',
};
const DESIGN_HELP =
  'Optional. A table in Excel or CSV that says who was in which condition: a column named participant or file, and a column for each factor.';

/** The options that the list of columns in step 3 edits. They have no other field. */
const COLUMN_LIST_OPTIONS = ['by', 'outcome'];
const listLocations = (view) => view.preview?.tasks[0].locations.map(({ name }) => name) ?? [];
/** The lists whose items are levels of the data, each with a function that returns its choices. */
const LEVEL_CHOICES = {
  locations: listLocations,
  'fluent-only': (view) => [
    ...listLocations(view),
    ...listColumns(view.preview).filter(({ name }) => view.columnSelections[name].use === 'by').flatMap(({ levels }) => levels.map(({ name }) => name)),
  ],
};

let options = [];
let addFiles;
let uploads = [];
let fieldCount = 0;

export function initialiseForm(optionDescriptions, addFilesHandler) {
  options = optionDescriptions;
  addFiles = addFilesHandler;
}

export const setUploads = (currentUploads) => (uploads = currentUploads);
export const getTitle = (name) => OPTION_TITLES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll('-', ' ');
const acceptsFiles = (option) => option.kind === 'PATH' || option.kind === 'FILES';
const setOption = (name, text) => enqueueUpdate('set', { name }, text, name);

export function createStageFields(stage) {
  return options
    .filter(({ stage: optionStage, name }) => optionStage === stage && name !== 'design' && !COLUMN_LIST_OPTIONS.includes(name))
    .map((option) => createField(option.name));
}

/** The data reduction group is expanded, because most studies change it; the other groups are collapsed. */
export function createAllFields() {
  const createGroup = (stage) => createElement('div', { class: 'fields' }, createStageFields(stage));
  return [
    createElement('p', { class: 'muted' }, 'An empty field selects the default. Messages and the manual refer to a setting by its --name.'),
    createGroup('REDUCTION'),
    Object.entries(STAGE_TITLES).map(([stage, title]) => createElement('details', { 'data-stage': stage }, createElement('summary', {}, title), createGroup(stage))),
  ];
}

/** Lists every setting that differs from its default, so that none is hidden in a collapsed group. */
export function createChangedSettingsList(view) {
  const texts = Object.entries(view.formValues).filter(([name]) => !COLUMN_LIST_OPTIONS.includes(name));
  const files = view.uploads.filter(({ label }) => !['data', 'design'].includes(label.role));
  const rows = [
    ...texts.map(([name, text]) => ({ name, text, reset: () => setOption(name, '') })),
    ...Object.entries(Object.groupBy(files, ({ label }) => label.role)).map(([name, group]) =>
      ({ name, text: group.length > 1 ? formatCount(group.length, 'file') : group[0].label.name, reset: () => enqueueUpdate('remove', { role: name }) })),
  ];
  return rows.length > 0 && [createElement('h3', {}, 'Settings of this study'), createList(rows, ({ name, text, reset }) => [
    createElement('span', { class: 'name' }, `${getTitle(name)}: `, createElement('code', { class: 'message' }, text)),
    createLinkButton('Reset', reset, `Reset ${getTitle(name)}`),
  ])];
}

/** Creates a field for the option `name`. {@link updateFields} synchronises multiple fields of one option. */
export function createField(name) {
  const option = options.find((candidate) => candidate.name === name);
  const id = `field-${++fieldCount}`;
  const heading = [getTitle(name), ' ', createElement('code', { class: 'muted' }, '--' + name)];
  const helpText = name === 'design' ? DESIGN_HELP : option.help.replace('Repeatable.', acceptsFiles(option) || name in PAIR_EDITORS ? '' : 'One on each line.');
  const help = createElement('p', { class: 'muted', id: `${id}-help` }, helpText);
  const error = createElement('p', { class: 'field-error message', id: `${id}-error`, 'data-error': name, role: 'alert' });
  const createContainer = (...children) => createElement('div', { class: 'field', 'data-field': name }, children);
  if (acceptsFiles(option)) return createContainer(createElement('b', {}, heading), help, createFileChooser(option));
  if (name in LEVEL_CHOICES) {
    return createContainer(createElement('b', { id }, heading), createElement('div', { class: 'choices', role: 'group', 'aria-labelledby': id, 'data-choices': name }), error, help);
  }
  if (name in PAIR_EDITORS) {
    return createContainer(createElement('b', { id }, heading), createElement('div', { role: 'group', 'aria-labelledby': id, 'data-pairs': name }), error, help);
  }

  const attributes = { id, 'data-setting': name, 'data-key': name, 'aria-describedby': `${id}-error ${id}-help` };
  if (option.kind === 'FLAG') {
    const checkbox = createElement('input', { ...attributes, type: 'checkbox', change: () => setOption(name, checkbox.checked ? 'true' : '') });
    return createContainer(createElement('label', { class: 'checkbox' }, checkbox, createElement('span', {}, heading)), error, help);
  }
  return createContainer(createElement('label', { for: id }, heading), createValueControl(option, attributes), error, help);
}

function createValueControl({ name, kind, valueSyntax, choices }, attributes) {
  if (choices.length > 0) {
    return createElement('select', { ...attributes, change: (event) => setOption(name, event.target.value) },
      ['', ...choices].map((value) => createElement('option', { value }, value || 'default')));
  }
  const textAttributes = { ...attributes, spellcheck: 'false', autocomplete: 'off', placeholder: valueSyntax.includes('=') && valueSyntax.replaceAll("'", '') };
  const control = kind === 'REPEATED' ? createElement('textarea', { ...textAttributes, rows: 2 }) : createElement('input', { ...textAttributes, type: 'text' });
  bindTextControl(control, (text) => setOption(name, text));
  return control;
}

function createLevelCheckboxes(container, choices) {
  const change = () => enqueueUpdate('items', { name: container.dataset.choices },
    JSON.stringify([...container.querySelectorAll(':checked')].map((checkbox) => checkbox.value)));
  return choices.map((value) => createElement('label', { class: 'checkbox' }, createElement('input', { type: 'checkbox', value, 'data-key': value, change }), value));
}

function createFileChooser({ name, kind, valueSyntax }) {
  const isDirectory = valueSyntax === 'DIR';
  const languageInput = kind === 'FILES' &&
    createElement('input', { type: 'text', placeholder: 'Language, if several', 'aria-label': `Language of the ${getTitle(name)} file` });
  const fileInput = createElement('input', {
    type: 'file', hidden: '', webkitdirectory: isDirectory && '', 'data-role': name,
    change: () => addFiles(takeSelectedFiles(fileInput), { role: name, language: languageInput ? languageInput.value : '' }),
  });
  const buttonText = name === 'design' ? 'Choose a design file' : isDirectory ? 'Choose a directory' : 'Choose a file';
  return [
    createElement('div', { 'data-uploads': name }),
    createElement('p', { class: 'buttons' },
      languageInput, createElement('button', { type: 'button', 'data-key': name, click: () => fileInput.click() }, buttonText), fileInput),
  ];
}

export const listReferencedOptions = (messages) => new Set(messages.flatMap((message) => message.match(/(?<=--)[a-z][a-z-]*/g) ?? []));

/** Creates the fields of the options that `messages` reference, or returns false if there are none. */
export function createReferencedFields(messages) {
  const names = listReferencedOptions(messages);
  const referencedOptions = options.filter(({ name }) => names.has(name) && !COLUMN_LIST_OPTIONS.includes(name));
  return referencedOptions.length > 0 && referencedOptions.map((option) => createField(option.name));
}

/** Returns the error of each option that has one, keyed by its name. */
export function collectFieldErrors(view) {
  const jobErrors = [view.previewError, view.analysisError].filter((error) => error?.option).map(({ option, message }) => [option, message]);
  const rejectedTexts = [...actionErrors].filter(([key]) => options.some(({ name }) => name === key)).map(([name, message]) => [name, `--${name}: ${message}`]);
  return Object.fromEntries([...jobErrors, ...Object.entries(view.validationErrors), ...rejectedTexts]);
}

/** Expands the groups around the error of the option `name`, and moves the focus to its field. */
export function revealField(name) {
  const error = document.querySelector(`[data-error="${name}"]`);
  if (!error) return;
  for (let details = error.closest('details'); details; details = details.parentElement.closest('details')) details.open = true;
  error.closest('.field')?.querySelector('input, select, textarea')?.focus({ preventScroll: true });
  error.scrollIntoView({ block: 'center' });
}

/** Copies the values, errors and uploads of `view` into all fields. */
export function updateFields(view) {
  const errors = collectFieldErrors(view);
  for (const control of document.querySelectorAll('[data-setting]')) {
    const name = control.dataset.setting;
    const value = view.formValues[name] ?? '';
    if (control.options && ![...control.options].some((option) => option.value === value)) control.append(createElement('option', { value }, value));
    if (control.type === 'checkbox') control.checked = value.toLowerCase() === 'true';
    // The server did not store a text that it rejected, so the field retains it for correction.
    else if (!actionErrors.has(name)) updateTextControl(control, value);
    control.setAttribute('aria-invalid', name in errors);
  }
  for (const container of document.querySelectorAll('[data-choices]')) {
    const selectedItems = view.listItems[container.dataset.choices] ?? [];
    const choices = [...new Set([...LEVEL_CHOICES[container.dataset.choices](view), ...selectedItems])];
    renderIfChanged(container, choices, () => createLevelCheckboxes(container, choices));
    for (const checkbox of container.querySelectorAll('input')) checkbox.checked = selectedItems.includes(checkbox.value);
  }
  for (const container of document.querySelectorAll('[data-pairs]')) {
    const { listRows, createRow, emptyText } = PAIR_EDITORS[container.dataset.pairs];
    const { choices } = options.find(({ name }) => name === container.dataset.pairs);
    const rows = listRows(view);
    renderIfChanged(container, rows, () => (rows.length > 0 ? rows.map((row) => createRow(row, choices)) : createElement('p', {}, emptyText)));
  }
  for (const container of document.querySelectorAll('[data-error]')) {
    const message = errors[container.dataset.error] ?? '';
    renderIfChanged(container, message, () => message && createMessage(message));
  }
  for (const container of document.querySelectorAll('[data-uploads]')) {
    const role = container.dataset.uploads;
    const roleUploads = view.uploads.filter((upload) => upload.label.role === role);
    const rows = role === 'texts' && roleUploads.length
      ? [{ text: formatCount(roleUploads.length, 'file'), query: { role } }]
      : roleUploads.map(({ id, label }) => ({ text: (label.language && label.language + ': ') + label.name, query: { id } }));
    renderIfChanged(container, rows, () => rows.length > 0 &&
      createList(rows, ({ text, query }) => [createElement('span', { class: 'name' }, text), createRemoveButton(text, query)]));
  }
}

const createRemoveButton = (name, query) => createLinkButton('Remove', () => enqueueUpdate('remove', query), `Remove ${name}`);

/** The upload is looked up on each call, because a corrected file has the same name and another id. */
export const findDataUpload = (fileName) => uploads.find(({ label }) => label.role === 'data' && label.name === fileName);

export function createRemoveFileButton(fileName) {
  const removeFile = () => findDataUpload(fileName) && enqueueUpdate('remove', { id: findDataUpload(fileName).id });
  return createLinkButton('Remove', removeFile, `Remove ${fileName}`);
}
