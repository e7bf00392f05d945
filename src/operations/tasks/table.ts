export const TASK_OPERATIONS = {
  'task add': async () => (await import('./steps')).add,
  'task take': async () => (await import('./steps')).take,
  'task done': async () => (await import('./reviews')).done,
  'task fail': async () => (await import('./steps')).fail,
  'task swap': async () => (await import('./steps')).swap,
  'task show': async () => (await import('./views')).show,
  'task diff': async () => (await import('./diff')).diff,
  'task list': async () => (await import('./views')).list,
  'task archive': async () => (await import('./steps')).archive,
  'task clear': async () => (await import('./steps')).clear,
  'review ask': async () => (await import('./reviews')).ask,
  'review answer': async () => (await import('./reviews')).answer,
};
