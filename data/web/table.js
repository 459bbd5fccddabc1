// Sorts and searches the report's tables. Each heading lists the rows in its two orders.
(() => {
  'use strict';

  function addSorting(table, rows) {
    const headings = Array.from(table.querySelectorAll('th[data-first]'));
    for (const heading of headings) {
      const button = document.createElement('button');
      button.append(...heading.childNodes);
      heading.append(button);
      heading.onclick = () => {
        const opposite = { ascending: 'descending', descending: 'ascending' };
        const order = opposite[heading.getAttribute('aria-sort')] || heading.dataset.first;
        headings.forEach(other => other.removeAttribute('aria-sort'));
        heading.setAttribute('aria-sort', order);
        table.tBodies[0].append(...heading.dataset[order].split(' ').map(row => rows[row]));
      };
    }
  }

  function addSearch(holder, rows) {
    const input = document.createElement('input');
    input.type = 'search';
    input.placeholder = holder.dataset.search;
    input.setAttribute('aria-label', holder.dataset.search);
    input.oninput = () => {
      const wanted = input.value.toLowerCase();
      for (const row of rows)
        row.hidden = !Array.from(row.cells)
          .some(cell => cell.textContent.toLowerCase().includes(wanted));
    };
    holder.before(input);
  }

  for (const holder of document.querySelectorAll('.table')) {
    const table = holder.querySelector('table');
    const rows = Array.from(table.tBodies[0].rows);
    addSorting(table, rows);
    if (holder.dataset.search)
      addSearch(holder, rows);
  }
})();
