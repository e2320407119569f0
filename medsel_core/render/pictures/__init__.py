"""A Plotly figure, drawn again by matplotlib from its own data: for print, and without a browser."""
