/** The operations on one author's uncommitted work. */
export const WORK_OPERATIONS = {};
