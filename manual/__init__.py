"""The manual as a site: the repository's Markdown, and a page for each public name."""
