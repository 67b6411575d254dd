all:
	mkdir -p $(OUTPUT)
