function image = brighter(image)
image = image + 100;
end
