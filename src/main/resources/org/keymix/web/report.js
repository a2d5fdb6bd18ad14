// Renders step 4: the report, its downloads, and the exports that contain typed text.

import { actionErrors, enqueueUpdate } from './api.js';
import { createElement, formatCount, getElement, renderIfChanged, setProgress } from './dom.js';
import { createNotesBox } from './preview.js';
import { createReferencedFields } from './settings.js';

const EXPORTS = [
  { type: 'SESSION_PAGES', name: 'session-pages', title: 'Session pages', help: 'A page for each log: its process graph, and its text with the hesitations marked.' },
  { type: 'WRITING_TABLES', name: 'writing-tables', title: 'Word and revision tables', help: 'CSV files with a row for each word, sentence, revision and transition.' },
];

export function renderReportStep({ lastAnalysis: analysis, exportError, preview }, job) {
  getElement('step-report').classList.toggle('inactive', !analysis);
  renderIfChanged(getElement('analysis-status'), analysis, () => analysis && [
    !analysis.upToDate && createElement('p', { class: 'box' }, 'The files or settings have changed since this report was made. Run the analysis again to update it.'),
    analysis.incomplete && createElement('p', { class: 'box error' }, analysis.notes[0]),
    analysis.converged
      ? !analysis.incomplete && createElement('p', {}, 'The analysis is finished, and all models converged.')
      : createElement('p', { class: 'box error' }, createElement('b', {}, 'Not all models converged. '),
        'Their numbers are marked in the report, and should not be published. The notes below say what to try.'),
    analysis.notes.length > 0 &&
      createElement('details', {}, createElement('summary', {}, formatCount(analysis.notes.length, 'note')), createNotesBox(analysis.notes, createNoteFields(analysis.notes))),
  ]);
  // Each URL names its run, so that a report in another tab never links to the files of a later one.
  const directory = `results/${analysis?.sequenceNumber ?? 0}/`;
  for (const link of document.querySelectorAll('[data-result]')) link.href = directory + link.dataset.result;
  renderIfChanged(getElement('report'), directory, () => analysis && createElement('iframe', { title: 'The report', src: directory + 'report.html' }));
  for (const link of document.querySelectorAll('[data-result$=".docx"]')) link.hidden = !analysis?.wordFiles.includes(link.dataset.result);

  const isExporting = EXPORTS.some(({ type }) => type === job?.type);
  getElement('export-area').hidden = !preview?.logs.length || preview.tasks[0].copyTask;
  getElement('export-progress').hidden = !isExporting;
  setProgress(getElement('export-bar'), job?.fraction);
  getElement('export-error').textContent = actionErrors.get('export') ?? exportError?.message ?? '';
  renderIfChanged(getElement('exports'), analysis, () => analysis && EXPORTS.map((description) => createExportRow(description, analysis, directory)));
}

function createExportRow({ name, title, help }, { exports, upToDate }, directory) {
  const result = exports[name];
  const controls = result ? [
    result.entryFile && createElement('a', { class: 'button', href: `${directory}${name}/${encodeURIComponent(result.entryFile)}`, target: '_blank', 'data-key': name }, 'Open'),
    createElement('a', { class: 'button', href: `${directory}${name}.zip`, download: '', 'data-key': name }, 'Download'),
  ] : createElement('button', { type: 'button', disabled: !upToDate && '', 'data-key': name, 'aria-label': `Create the ${title.toLowerCase()}`, click: () => enqueueUpdate(name, {}, undefined, 'export') }, 'Create');
  return createElement('div', { class: 'column', id: name },
    createElement('div', {}, createElement('b', {}, title), createElement('div', { class: 'muted' }, help),
      result?.notes.length > 0 && createElement('details', {}, createElement('summary', {}, formatCount(result.notes.length, 'note')), createNotesBox(result.notes))),
    createElement('span', { class: 'buttons' }, controls));
}

function createNoteFields(notes) {
  const fields = createReferencedFields(notes);
  return fields && createElement('details', {}, createElement('summary', {}, 'Change a setting that is named here'), fields);
}
