"""Results in each form that people read: terminal, JSON, web page, LaTeX and Markdown."""
