function width = textWidth(text)
width = length(text);
end
