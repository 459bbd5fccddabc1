<gresources>
  <gresource prefix="/org/haskell/ThreadScope/web">
    <file>flame-graph.css</file>
    <file>flame-graph.js</file>
    <file>page.css</file>
    <file>report.css</file>
  </gresource>
</gresources>
