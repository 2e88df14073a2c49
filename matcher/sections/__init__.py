"""Sections: a Text-Level GNN labels articles as they arrive, and TensorGCN at night."""

SECTION_EPOCHS = 6
